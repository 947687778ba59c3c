#include "engine/functional.hpp"

#include "bindings/driver.hpp"
#include "bindings/xla.hpp"

namespace gridrush {
namespace {

std::vector<std::span<std::byte>> memory_of(const std::vector<py::array>& arrays) {
  std::vector<std::span<std::byte>> buffers;
  for (const py::array& array : arrays) {
    require((array.flags() & py::array::c_style) != 0, "expected contiguous arrays");
    buffers.emplace_back(static_cast<std::byte*>(const_cast<void*>(array.data())), array.nbytes());
  }
  return buffers;
}

const Submodule functional_submodule("functional", [](py::module_& module) {
  using Call = Functional::Call;
  py::enum_<Call>(module, "Call")
      .value("reset", Call::reset)
      .value("step", Call::step)
      .value("outcome", Call::outcome)
      .value("read", Call::read)
      .value("load", Call::load)
      .value("save", Call::save);
  py::class_<Functional, std::shared_ptr<Functional>>(module, "Functional")
      .def(py::init<std::shared_ptr<AnyKernel>, uint32_t, uint64_t>())
      .def_property_readonly("state_words", &Functional::state_words)
      .def_property_readonly("record_words", &Functional::record_words)
      .def("enrol", [](const std::shared_ptr<Functional>& game) { return xla_ffi::enrol(game); })
      .def("run", [](const Functional& game, Call call, std::optional<Part> part,
                     const std::vector<py::array>& inputs, const std::vector<py::array>& outputs) {
        const auto in = memory_of(inputs);
        const auto out = memory_of(outputs);
        const WithoutGil released;
        game.run(call, part, in, out);
      });
  void* const handler = xla_ffi::handler();
  module.attr("HANDLER") = handler != nullptr ? py::object(py::capsule(handler)) : py::none();
});

}  // namespace
}  // namespace gridrush
