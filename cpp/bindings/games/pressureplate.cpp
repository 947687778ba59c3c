#include "games/pressureplate/pressureplate.hpp"

#include "bindings/binder.hpp"

namespace gridrush::pressureplate {
namespace {

const Submodule submodule("pressureplate", [](py::module_& module) {
  py::enum_<Variant>(module, "Variant")
      .value("documented", Variant::documented)
      .value("published", Variant::published);
  py::class_<Options>(module, "Options").def(py::init<uint32_t, Variant, bool, bool, bool>());
  bind_game<PressurePlate>(module, "PressurePlate")
      .def(py::init<const std::vector<Map>&, const Options&>());
});

}  // namespace
}  // namespace gridrush::pressureplate
