#include "games/tornado/tornado.hpp"

#include "bindings/binder.hpp"

namespace gridrush {
namespace {

const Submodule submodule("tornado", [](py::module_& module) {
  py::enum_<Tornado::Form>(module, "Form")
      .value("tuple", Tornado::Form::tuple)
      .value("discrete", Tornado::Form::discrete)
      .value("multidiscrete", Tornado::Form::multidiscrete);
  bind_game<Tornado>(module, "Tornado")
      .def(py::init<int, int, int, Tornado::Form>())
      .def("is_cliff", [](const Kernel<Tornado>& game,
                          Tornado::Square square) { return game->is_cliff(square); })
      .def("model", &model_arrays<Tornado>);
});

}  // namespace
}  // namespace gridrush
