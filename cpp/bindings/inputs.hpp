#pragma once

#include <pybind11/numpy.h>

#include <cstdint>
#include <initializer_list>
#include <span>

#include "bindings/module.hpp"
#include "engine/actions.hpp"

namespace gridrush {

// Anything array-like that holds integers, as contiguous memory in this machine's byte order.
class ActionArray {
 public:
  explicit ActionArray(py::handle actions);

  Integers integers() const { return integers_; }
  std::span<const Py_ssize_t> shape() const;
  // Throws unless the shape is `leading` and then `agents`. A lone agent's axis may be left out.
  void require_shape(std::initializer_list<size_t> leading, size_t agents) const;

 private:
  bool adopt(py::handle actions);

  py::object array_;
  Integers integers_{};
};

// The actions of one environment: an integer, or a sequence with one per agent.
void read_single_actions(py::handle actions, std::span<int64_t> out);

}  // namespace gridrush
