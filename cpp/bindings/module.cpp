#include "bindings/module.hpp"

#include "bindings/driver.hpp"
#include "bindings/gil.hpp"
#include "engine/simd.hpp"
#include "engine/thread_pool.hpp"

namespace gridrush {
namespace {

// Each field's name, NumPy type (None for text) and shape.
py::list describe(const AnyKernel& kernel, Part part) {
  py::list fields;
  for (const Field& field : kernel.traits()[part]) {
    const auto type = field.dtype == Dtype::text ? py::object(py::none()) : numpy_type(field.dtype);
    fields.append(py::make_tuple(field.name, type, py::tuple(py::cast(field.shape))));
  }
  return fields;
}

void bind_kernel(py::module_& module) {
  py::enum_<Part>(module, "Part")
      .value("observation", Part::observation)
      .value("info", Part::info)
      .value("named", Part::named)
      .value("expert", Part::expert)
      .value("legal", Part::legal);
  py::class_<Traits>(module, "Traits")
      .def_readonly("actions", &Traits::actions)
      .def_readonly("action_shape", &Traits::action_shape)
      .def_readonly("reward_shape", &Traits::reward_shape)
      .def_readonly("masked", &Traits::masked)
      .def_readonly("costly", &Traits::costly)
      .def_readonly("states", &Traits::states)
      .def_readonly("row_bytes", &Traits::row_bytes);
  py::class_<AnyKernel, std::shared_ptr<AnyKernel>>(module, "Kernel")
      .def_property_readonly("traits", &AnyKernel::traits)
      .def("fields", &describe);
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  set_interrupt_check(raise_pending_signal);
  module.def("instruction_set", [] { return uses_avx2() ? "avx2" : "baseline"; });
  bind_kernel(module);
  bind_driver(module);
  bind_single(module);
  bind_vector(module);
  for (const Submodule* entry = Submodule::first; entry != nullptr; entry = entry->next) {
    py::module_ submodule = module.def_submodule(entry->name);
    entry->bind(submodule);
  }
}

}  // namespace gridrush
