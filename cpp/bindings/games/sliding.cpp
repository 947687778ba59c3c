#include "games/sliding/sliding.hpp"

#include "bindings/binder.hpp"

namespace gridrush::sliding {
namespace {

using Pixels = py::array_t<uint8_t, py::array::c_style>;

// The game reads the caller's array in place, so a pool is held once.
Pictures borrow(const Pixels& pixels, size_t width, size_t height,
                std::array<uint8_t, 3> background) {
  return {.pixels = {pixels.data(), static_cast<size_t>(pixels.size())},
          .owner = std::make_shared<const Pixels>(pixels),
          .width = width,
          .height = height,
          .background = background};
}

// The saved states that a reset with this stream passes through.
template <size_t kCapacity>
std::vector<std::vector<uint32_t>> shuffle_trace(const BoundGame<Puzzle<kCapacity>>& game,
                                                 std::optional<uint64_t> seed,
                                                 std::array<uint32_t, 2> stream) {
  std::vector<std::vector<uint32_t>> trace;
  Rng rng = seed ? Rng::seeded(*seed) : Rng{stream[0], stream[1]};
  typename Puzzle<kCapacity>::State state;
  game->reset_and_watch(state, rng, [&](const auto& shuffled) {
    game->save(shuffled, trace.emplace_back(game->saved_words()));
  });
  return trace;
}

// The image observation of a saved state, as flat bytes.
template <size_t kCapacity>
py::array_t<uint8_t> picture(const BoundGame<Puzzle<kCapacity>>& game,
                             const std::vector<uint32_t>& saved) {
  typename Puzzle<kCapacity>::State state;
  require(saved.size() == game->saved_words() && game->load(state, saved), "not a saved state");
  std::vector<uint8_t> pixels(game->observation_fields()[0].bytes());
  game->observe(state, Output({pixels.data()}, 0));
  return to_numpy(std::move(pixels));
}

template <size_t kCapacity>
void bind_puzzle(py::module_& module, const char* name) {
  bind_game<Puzzle<kCapacity>>(module, name)
      .def(py::init<const Options&>())
      .def("picture", &picture<kCapacity>)
      .def("shuffle_trace", &shuffle_trace<kCapacity>);
}

const Submodule submodule("sliding", [](py::module_& module) {
  py::enum_<Variation>(module, "Variation")
      .value("raw", Variation::raw)
      .value("onehot", Variation::onehot)
      .value("normalized", Variation::normalized)
      .value("image", Variation::image);
  py::class_<Frame>(module, "Frame").def(py::init<int, int, bool>());
  py::class_<Scoring>(module, "Scoring")
      .def(py::init<bool, double, double, std::optional<double>, bool, bool>());
  py::class_<Pictures>(module, "Pictures").def(py::init<>()).def(py::init(&borrow));
  py::class_<Options>(module, "Options")
      .def(py::init<Frame, Scoring, Variation, int32_t, std::optional<uint32_t>,
                    std::optional<double>, Pictures>());
  bind_puzzle<16>(module, "Puzzle16");
  bind_puzzle<64>(module, "Puzzle64");
  bind_puzzle<256>(module, "Puzzle256");
});

}  // namespace
}  // namespace gridrush::sliding
