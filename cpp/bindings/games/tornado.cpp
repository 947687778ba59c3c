#include "games/tornado/tornado.hpp"

#include "bindings/binder.hpp"

namespace gridrush {
namespace {

const Submodule submodule("tornado", [](py::module_& module) {
  bind_game<Tornado>(module, "Tornado")
      .def(py::init<int, int, int>())
      .def("is_cliff", [](const BoundGame<Tornado>& game,
                          Tornado::Square square) { return game->is_cliff(square); })
      .def("model", &model_arrays<Tornado>);
});

}  // namespace
}  // namespace gridrush
