#include "games/sparc/sparc.hpp"

#include "bindings/binder.hpp"
#include "bindings/games/sparc_library.hpp"
#include "bindings/gil.hpp"

namespace gridrush::sparc {
namespace {

std::shared_ptr<Deck> make_deck(const py::sequence& puzzles, std::vector<std::string> ids,
                                const std::vector<uint8_t>& levels, size_t threads) {
  return std::make_shared<Deck>(prepare(puzzles, threads), std::move(ids), levels);
}

template <class Chosen, class... Arguments>
std::shared_ptr<Kernel<Sparc>> make_game(const std::shared_ptr<Deck>& deck, const Options& options,
                                         Arguments... arguments) {
  require(deck != nullptr, "a game needs a deck");
  return std::make_shared<Kernel<Sparc>>(deck, Chosen(*deck, std::move(arguments)...), options);
}

const Submodule submodule("sparc", [](py::module_& module) {
  py::class_<Deck, std::shared_ptr<Deck>>(module, "Deck")
      .def(py::init(&make_deck))
      .def("solve_all", &Deck::solve_all, py::call_guard<WithoutGil>());
  py::class_<Options>(module, "Options").def(py::init<bool, uint32_t, bool>());
  bind_game<Sparc>(module, "Sparc")
      .def_static("with_dict", &make_game<DictObserver>)
      .def_static("with_tensor", &make_game<TensorObserver, bool>)
      .def_static("with_text", &make_game<TextObserver, std::vector<std::string>>);
});

}  // namespace
}  // namespace gridrush::sparc
