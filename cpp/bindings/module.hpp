#pragma once

#include <pybind11/pybind11.h>

namespace gridrush {

namespace py = pybind11;

// Takes ownership of the result of a CPython call, or throws its error.
inline py::object checked(PyObject* result) {
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

// Each binding file defines one `Submodule`, which becomes `gridrush._core.<name>`. They link
// themselves into a list, so no central file has to name them.
struct Submodule {
  Submodule(const char* module_name, void (*binder)(py::module_&)) noexcept
      : name(module_name), bind(binder), next(first) {
    first = this;
  }

  static inline const Submodule* first = nullptr;
  const char* name;
  void (*bind)(py::module_&);
  const Submodule* next;
};

}  // namespace gridrush
