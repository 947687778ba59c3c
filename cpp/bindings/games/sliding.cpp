#include "games/sliding/sliding.hpp"

#include "bindings/binder.hpp"

namespace gridrush::sliding {
namespace {

using Pixels = py::array_t<uint8_t, py::array::c_style>;

// The game reads the caller's array in place, so a pool is held once.
Pictures borrow(const Pixels& pixels, size_t width, size_t height,
                std::array<uint8_t, 3> background) {
  // The last owner may be a thread of JAX's.
  const auto release = [](PyObject* dying) {
    const PyGILState_STATE before = PyGILState_Ensure();
    Py_DECREF(dying);
    PyGILState_Release(before);
  };
  return {.pixels = {pixels.data(), static_cast<size_t>(pixels.size())},
          .owner = std::shared_ptr<PyObject>(pixels.inc_ref().ptr(), release),
          .width = width,
          .height = height,
          .background = background};
}

// The picture and the tiles of each board that a reset with this stream passes through.
template <size_t kCapacity>
py::list shuffle_trace(const Kernel<Puzzle<kCapacity>>& game, std::optional<uint64_t> seed,
                       std::array<uint32_t, 2> stream) {
  py::list trace;
  Rng rng = seed ? Rng::seeded(*seed) : Rng{stream[0], stream[1]};
  typename Puzzle<kCapacity>::State state;
  game->reset_and_watch(state, rng, [&](const auto& shuffled) {
    trace.append(py::make_tuple(shuffled.picture,
                                Pixels(game->observation.board_shape(), shuffled.tiles.data())));
  });
  return trace;
}

// A board's image as RGB bytes, whatever the form of the observations.
Pixels paint(const Observer& observer, uint32_t picture, const Pixels& tiles) {
  const size_t cells = observer.board_shape()[0] * observer.board_shape()[1];
  const std::span board(tiles.data(), static_cast<size_t>(tiles.size()));
  require(picture < observer.pictures() && board.size() == cells && std::ranges::max(board) < cells,
          "not a board of this game");
  Pixels pixels(observer.mosaic().shape(false));
  observer.mosaic().paste(board.data(), picture, false, pixels.mutable_data());
  return pixels;
}

template <size_t kCapacity>
void bind_puzzle(py::module_& module, const char* name) {
  bind_game<Puzzle<kCapacity>>(module, name)
      .def(py::init<const Options&>())
      .def("paint", [](const Kernel<Puzzle<kCapacity>>& game, uint32_t picture,
                       const Pixels& tiles) { return paint(game->observation, picture, tiles); })
      .def("shuffle_trace", &shuffle_trace<kCapacity>);
}

const Submodule submodule("sliding", [](py::module_& module) {
  py::enum_<Variation>(module, "Variation")
      .value("raw", Variation::raw)
      .value("onehot", Variation::onehot)
      .value("normalized", Variation::normalized)
      .value("coordinates", Variation::coordinates)
      .value("image", Variation::image);
  py::class_<Frame>(module, "Frame").def(py::init<int, int, bool>());
  py::class_<Scoring>(module, "Scoring")
      .def(py::init<bool, double, double, std::optional<double>, bool, bool>());
  py::class_<Pictures>(module, "Pictures").def(py::init<>()).def(py::init(&borrow));
  py::class_<Form>(module, "Form").def(py::init<bool, bool>());
  py::class_<Options>(module, "Options")
      .def(py::init<Frame, Scoring, Variation, int32_t, std::optional<uint32_t>,
                    std::optional<double>, Pictures, Form>());
  bind_puzzle<16>(module, "Puzzle16");
  bind_puzzle<64>(module, "Puzzle64");
  bind_puzzle<256>(module, "Puzzle256");
});

}  // namespace
}  // namespace gridrush::sliding
