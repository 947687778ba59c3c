#pragma once

#include <pybind11/numpy.h>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "bindings/module.hpp"
#include "bindings/recycler.hpp"
#include "engine/actions.hpp"

namespace gridrush {

// Anything array-like that holds integers, as contiguous memory in this machine's byte order.
class ActionArray {
 public:
  explicit ActionArray(py::handle actions);

  const Integers& integers() const { return integers_; }
  size_t bytes() const {
    return static_cast<size_t>(py::reinterpret_borrow<py::array>(array_).nbytes());
  }
  std::span<const Py_ssize_t> shape() const;
  // Throws unless the shape is `leading` and then `agents`. A lone agent's axis may be left out.
  void require_shape(std::initializer_list<size_t> leading, size_t agents) const;

 private:
  bool adopt(py::handle actions);

  py::object array_;
  Integers integers_{};
};

// The caller's arrays that one call writes to or reads from. It keeps them alive and apart.
class Loans {
 public:
  // The memory of an array or a CPU tensor, which must be fit to stand in for one of `like`.
  void* borrow(py::handle given, const Recycler& like, const std::string& name);
  void keep_apart(const void* memory, size_t bytes, const std::string& name);

 private:
  struct Loan {
    uintptr_t begin;
    uintptr_t end;
    std::string name;
  };

  std::vector<py::object> owners_;
  std::vector<Loan> loans_;
};

// The actions of one environment: an integer, or a sequence with one per agent.
void read_single_actions(py::handle actions, std::span<int64_t> out);

}  // namespace gridrush
