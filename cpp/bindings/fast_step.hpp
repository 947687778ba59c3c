#pragma once

#include <array>
#include <exception>
#include <string>

#include "bindings/module.hpp"

namespace gridrush {

// `driver.step` as a plain CPython function. It skips pybind11's overload resolution, which takes
// longer than stepping a small batch. The first of `Face::kArguments` is required.
template <class Face>
py::object fast_step(const py::object& driver, const std::string& doc) {
  constexpr auto call = [](PyObject* capsule, PyObject* const* arguments, Py_ssize_t positional,
                           PyObject* keywords) -> PyObject* {
    try {
      constexpr auto kNames = Face::kArguments;
      std::array<PyObject*, kNames.size()> given{};
      const Py_ssize_t total = positional + (keywords == nullptr ? 0 : PyTuple_GET_SIZE(keywords));
      bool valid = true;
      for (Py_ssize_t at = 0; at < total && valid; ++at) {
        auto slot = static_cast<size_t>(at < positional ? at : 0);
        while (at >= positional && slot < kNames.size() &&
               PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(keywords, at - positional),
                                                kNames[slot]) != 0) {
          ++slot;
        }
        valid = slot < given.size() && given[slot] == nullptr;
        if (valid) given[slot] = arguments[at];
      }
      if (!valid || given[0] == nullptr) {
        throw py::type_error(std::string("step() takes one argument, ") + kNames[0] +
                             (kNames.size() > 1 ? ", and optionally out" : ""));
      }
      auto* face = static_cast<Face*>(PyCapsule_GetPointer(capsule, nullptr));
      return std::apply([&](auto... items) { return face->step(items...); }, given).release().ptr();
    } catch (const std::exception&) {
      // Rethrown inside a pybind11 function, which turns it into the Python error.
      const py::cpp_function rethrow(
          [error = std::current_exception()] { std::rethrow_exception(error); });
      return PyObject_CallNoArgs(rethrow.ptr());
    }
  };
  static const std::string kept_doc = doc;
  static PyMethodDef method = {"step",
                               reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(+call)),
                               METH_FASTCALL | METH_KEYWORDS, kept_doc.c_str()};
  const py::object capsule =
      checked(PyCapsule_New(driver.cast<Face*>(), nullptr, [](PyObject* dying) {
        Py_XDECREF(static_cast<PyObject*>(PyCapsule_GetContext(dying)));
      }));
  PyCapsule_SetContext(capsule.ptr(), driver.inc_ref().ptr());
  return checked(PyCFunction_New(&method, capsule.ptr()));
}

}  // namespace gridrush
