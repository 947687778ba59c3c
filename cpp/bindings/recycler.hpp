#pragma once

#include <pybind11/numpy.h>

#include <array>
#include <cstddef>
#include <vector>

#include "bindings/module.hpp"

namespace gridrush {

// Hands out arrays of one type and shape. It remembers the last few, and hands one out again once
// nobody else refers to it. That saves creating a NumPy object for a small array and the page
// faults of a large one, and the caller cannot tell it from a new array.
class Recycler {
 public:
  // With `share`, the same array comes back even while the caller holds it.
  Recycler(py::dtype dtype, std::vector<Py_intptr_t> shape, bool share);

  // Chooses the array that `array()` returns, and gives its memory.
  void* take() {
    for (current_ = 0; current_ < capacity_; ++current_) {
      PyObject* candidate = arrays_[current_].ptr();
      if (candidate == nullptr) return create();
      if (share_ || Py_REFCNT(candidate) == 1) {
        return is_intact(candidate) ? py::detail::array_proxy(candidate)->data : create();
      }
    }
    current_ = oldest_++ % capacity_;
    return create();
  }

  const py::object& array() const { return arrays_[current_]; }
  const py::dtype& dtype() const { return dtype_; }
  const std::vector<Py_intptr_t>& shape() const { return shape_; }
  void release() { arrays_ = {}; }

 private:
  // A caller may have reshaped the array in place, frozen it or kept a weak reference.
  bool is_intact(PyObject* candidate) const {
    const auto* array = py::detail::array_proxy(candidate);
    const auto* weak_references = reinterpret_cast<PyObject* const*>(
        reinterpret_cast<const char*>(candidate) + Py_TYPE(candidate)->tp_weaklistoffset);
    if (array->flags != flags_ || array->descr != dtype_.ptr() ||
        array->nd != static_cast<int>(shape_.size()) || (!share_ && *weak_references != nullptr)) {
      return false;
    }
    for (size_t axis = 0; axis < shape_.size(); ++axis) {
      if (array->dimensions[axis] != shape_[axis]) return false;
    }
    return true;
  }

  void* create();

  py::dtype dtype_;
  std::vector<Py_intptr_t> shape_;
  bool share_;
  int flags_ = 0;
  std::array<py::object, 4> arrays_;
  size_t capacity_ = arrays_.size();
  size_t current_ = 0;
  size_t oldest_ = 0;
};

}  // namespace gridrush
