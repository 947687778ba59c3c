#include "games/island/island.hpp"

#include "bindings/binder.hpp"

namespace gridrush {
namespace {

const Submodule submodule("island", [](py::module_& module) {
  bind_game<Island>(module, "Island")
      .def(py::init<std::vector<std::string>>())
      .def("safety",
           [](const Kernel<Island>& game, uint32_t x, uint32_t y) { return game->safety(x, y); })
      .def("model", &model_arrays<Island>);
});

}  // namespace
}  // namespace gridrush
