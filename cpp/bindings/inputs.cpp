#include "bindings/inputs.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace gridrush {
namespace {

template <class Extent>
std::string shape_text(std::span<const Extent> shape) {
  std::string text = "(";
  for (const Extent extent : shape) text += (text.size() > 1 ? ", " : "") + std::to_string(extent);
  return text + (shape.size() == 1 ? ",)" : ")");
}

std::string brief(py::handle value) {
  return py::module_::import("reprlib").attr("repr")(value).cast<std::string>();
}

py::array converted(py::handle actions) {
  const auto numpy = py::module_::import("numpy");
  try {
    const py::array array = numpy.attr("asarray")(actions);
    const py::dtype dtype = array.dtype();
    if (dtype.kind() != 'i' && dtype.kind() != 'u') {
      throw py::type_error("actions must be integers, not " + py::str(dtype).cast<std::string>() +
                           ": " + brief(actions));
    }
    return numpy.attr("array")(array, dtype.attr("newbyteorder")("="), py::arg("order") = "C");
  } catch (py::error_already_set& error) {
    if (!error.matches(PyExc_ValueError)) throw;
    throw py::value_error("actions must form an array of integers, not " + brief(actions));
  }
}

bool is_numpy_integer(PyObject* object) {
  static PyObject* integer = nullptr;
  if (integer == nullptr) {
    integer = py::object(py::module_::import("numpy").attr("integer")).release().ptr();
  }
  return PyObject_TypeCheck(object, reinterpret_cast<PyTypeObject*>(integer)) != 0;
}

int64_t read_integer(py::handle action) {
  PyObject* object = action.ptr();
  // Python and NumPy integers skip the conversion to an array, which costs more than a step.
  if (PyLong_CheckExact(object) || is_numpy_integer(object)) {
    int overflow = 0;
    const int64_t value = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (value == -1 && PyErr_Occurred() != nullptr) throw py::error_already_set();
    return overflow == 0 ? value : overflow * std::numeric_limits<int64_t>::max();
  }
  const ActionArray array(action);
  if (!std::ranges::all_of(array.shape(), [](Py_ssize_t extent) { return extent == 1; })) {
    throw py::value_error("the action must be one integer, not an array of shape " +
                          shape_text(array.shape()));
  }
  return array.integers()[0];
}

}  // namespace

ActionArray::ActionArray(py::handle actions) {
  if (!adopt(actions) && !adopt(converted(actions))) {
    throw py::type_error("actions must be integers, not " + brief(actions));
  }
}

bool ActionArray::adopt(py::handle actions) {
  using Numpy = py::detail::npy_api;
  constexpr int kFlags = Numpy::NPY_ARRAY_C_CONTIGUOUS_ | Numpy::NPY_ARRAY_ALIGNED_;
  if (!Numpy::get().PyArray_Check_(actions.ptr())) return false;
  auto array = py::reinterpret_borrow<py::array>(actions);
  const py::dtype dtype = array.dtype();
  if ((array.flags() & kFlags) != kFlags || (dtype.kind() != 'i' && dtype.kind() != 'u') ||
      dtype.byteorder() == '>') {
    return false;
  }
  integers_ = {array.data(), static_cast<size_t>(dtype.itemsize()), dtype.kind() == 'i'};
  array_ = std::move(array);
  return true;
}

std::span<const Py_ssize_t> ActionArray::shape() const {
  const auto* array = py::detail::array_proxy(array_.ptr());
  return {array->dimensions, static_cast<size_t>(array->nd)};
}

void ActionArray::require_shape(std::initializer_list<size_t> leading, size_t agents) const {
  const auto actual = shape();
  const auto same = [](size_t wanted, Py_ssize_t extent) { return std::cmp_equal(wanted, extent); };
  const bool agents_fit = actual.size() == leading.size() + 1
                              ? same(agents, actual.back())
                              : actual.size() == leading.size() && agents == 1;
  if (agents_fit && std::equal(leading.begin(), leading.end(), actual.begin(), same)) return;
  std::vector<size_t> wanted(leading);
  if (agents > 1) wanted.push_back(agents);
  throw py::value_error("actions must have shape " + shape_text<size_t>(wanted) + ", not " +
                        shape_text(actual));
}

void* Loans::borrow(py::handle given, const Recycler& like, const std::string& name) {
  using Numpy = py::detail::npy_api;
  const bool is_array = Numpy::get().PyArray_Check_(given.ptr());
  if (!is_array && !py::hasattr(given, "__dlpack__")) {
    throw py::type_error(name + " must be a NumPy array or a CPU tensor, not " + brief(given));
  }
  // A tensor's `__array__` shares its memory, and raises where it cannot.
  auto array = is_array ? py::reinterpret_borrow<py::array>(given)
                        : py::array(py::module_::import("numpy").attr("asarray")(given));
  const std::span shape(array.shape(), static_cast<size_t>(array.ndim()));
  if (!array.dtype().is(like.dtype()) && !array.dtype().equal(like.dtype())) {
    throw py::type_error(name + " must have the dtype " +
                         py::str(like.dtype()).cast<std::string>() + ", not " +
                         py::str(array.dtype()).cast<std::string>());
  }
  if (!std::ranges::equal(shape, like.shape())) {
    throw py::value_error(name + " must have the shape " + shape_text<Py_intptr_t>(like.shape()) +
                          ", not " + shape_text(shape));
  }
  if (!array.writeable()) throw py::value_error(name + " is read-only");
  constexpr int kFlags = Numpy::NPY_ARRAY_C_CONTIGUOUS_ | Numpy::NPY_ARRAY_ALIGNED_;
  if ((array.flags() & kFlags) != kFlags) {
    throw py::value_error(name + " must be contiguous in C order, and aligned");
  }
  void* const memory = array.mutable_data();
  keep_apart(memory, static_cast<size_t>(array.nbytes()), name);
  owners_.push_back(std::move(array));
  return memory;
}

void Loans::keep_apart(const void* memory, size_t bytes, const std::string& name) {
  const auto begin = reinterpret_cast<uintptr_t>(memory);
  for (const Loan& loan : loans_) {
    if (std::max(begin, loan.begin) < std::min(begin + bytes, loan.end)) {
      throw py::value_error(name + " overlaps " + loan.name + " in memory");
    }
  }
  loans_.push_back({begin, begin + bytes, name});
}

void read_single_actions(py::handle actions, std::span<int64_t> out) {
  if (out.size() == 1) {
    out[0] = read_integer(actions);
  } else if (PyList_Check(actions.ptr()) || PyTuple_Check(actions.ptr())) {
    const py::tuple items(py::reinterpret_borrow<py::object>(actions));
    if (items.size() != out.size()) {
      throw py::value_error("actions must hold one integer for each of the " +
                            std::to_string(out.size()) + " agents, not " + brief(actions));
    }
    std::transform(items.begin(), items.end(), out.begin(), read_integer);
  } else {
    const ActionArray array(actions);
    array.require_shape({out.size()}, 1);
    for (size_t agent = 0; agent < out.size(); ++agent) out[agent] = array.integers()[agent];
  }
}

}  // namespace gridrush
