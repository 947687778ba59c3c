#include "bindings/module.hpp"

#include "bindings/any_game.hpp"
#include "bindings/driver.hpp"
#include "bindings/gil.hpp"
#include "engine/simd.hpp"
#include "engine/thread_pool.hpp"

namespace gridrush {

PYBIND11_MODULE(_core, module) {
  set_interrupt_check(raise_pending_signal);
  module.def("instruction_set", [] { return uses_avx2() ? "avx2" : "baseline"; });
  const py::class_<AnyGame> game(module, "Game");
  bind_driver(module);
  bind_single(module);
  bind_vector(module);
  for (const Submodule* entry = Submodule::first; entry != nullptr; entry = entry->next) {
    py::module_ submodule = module.def_submodule(entry->name);
    entry->bind(submodule);
  }
}

}  // namespace gridrush
