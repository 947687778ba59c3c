#include "games/pressureplate/pressureplate.hpp"

#include "bindings/binder.hpp"

namespace gridrush::pressureplate {
namespace {

const Submodule submodule("pressureplate", [](py::module_& module) {
  py::enum_<Variant>(module, "Variant")
      .value("documented", Variant::documented)
      .value("published", Variant::published);
  bind_game<PressurePlate>(module, "PressurePlate")
      .def(py::init<std::vector<std::string>, uint32_t, Variant>());
});

}  // namespace
}  // namespace gridrush::pressureplate
