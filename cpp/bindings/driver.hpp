#pragma once

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "bindings/gil.hpp"
#include "bindings/outputs.hpp"
#include "engine/any_batch.hpp"

namespace gridrush {

template <class T>
using Array = py::array_t<T, py::array::c_style>;

// What the Python faces of a single environment and of a batch have in common.
class Driver {
 public:
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  bool started() const { return started_; }
  size_t row_bytes() const { return batch_->traits().row_bytes; }
  py::object observe();
  Array<uint32_t> get_state(const std::optional<Array<int64_t>>& indices);
  void set_state(const Array<uint32_t>& state, const std::optional<Array<int64_t>>& indices);
  Array<int64_t> expert_actions();

 protected:
  Driver(std::unique_ptr<AnyBatch> batch, const std::vector<Py_intptr_t>& leading, bool share);

  // Held for the length of a call. Calls begin and end under the GIL, so a plain flag will do.
  class Turn {
   public:
    explicit Turn(Driver& driver) : busy_(driver.busy_) {
      if (busy_)
        throw std::runtime_error(
            "this environment is in the middle of a call, in another thread or below a signal "
            "handler");
      busy_ = true;
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { busy_ = false; }

   private:
    bool& busy_;
  };

  // Taking the GIL back can mean waiting out another thread's turn, so short calls keep it.
  template <class Call>
  static void without_gil_if_long(double work, Call call) {
    constexpr double kLong = 100e3;
    if (work < kLong) return call();
    const WithoutGil released;
    call();
  }

  void require_started(const char* call) const {
    if (!started_) raise_reset_needed(call);
  }
  [[noreturn]] static void raise_reset_needed(const char* call);
  // Resets, fills `info` and gives the observation.
  py::object reset_rows(const ResetRequest& request, const Arrays& info);

  std::unique_ptr<AnyBatch> batch_;
  Outputs observation_;
  Outputs info_;

 private:
  std::vector<int64_t> chosen_rows(const std::optional<Array<int64_t>>& indices) const;

  bool started_ = false;
  bool busy_ = false;
  bool expert_ready_ = false;
};

// `driver.step` as a plain CPython function of one argument. It skips pybind11's overload
// resolution, which takes longer than stepping a small batch.
template <class Stepper>
py::object fast_step(const py::object& driver) {
  constexpr auto call = [](PyObject* capsule, PyObject* const* arguments, Py_ssize_t positional,
                           PyObject* keywords) -> PyObject* {
    try {
      const Py_ssize_t named = keywords == nullptr ? 0 : PyTuple_GET_SIZE(keywords);
      if (positional + named != 1 ||
          (named == 1 && PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(keywords, 0),
                                                          Stepper::kArgument) != 0)) {
        throw py::type_error(std::string("step() takes one argument: ") + Stepper::kArgument);
      }
      auto* stepper = static_cast<Stepper*>(PyCapsule_GetPointer(capsule, nullptr));
      return stepper->step(arguments[0]).release().ptr();
    } catch (const std::exception&) {
      // Rethrown inside a pybind11 function, which turns it into the Python error.
      const py::cpp_function rethrow(
          [error = std::current_exception()] { std::rethrow_exception(error); });
      return PyObject_CallNoArgs(rethrow.ptr());
    }
  };
  static PyMethodDef method = {"step",
                               reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(+call)),
                               METH_FASTCALL | METH_KEYWORDS, "Take one step."};
  const py::object capsule =
      checked(PyCapsule_New(driver.cast<Stepper*>(), nullptr, [](PyObject* dying) {
        Py_XDECREF(static_cast<PyObject*>(PyCapsule_GetContext(dying)));
      }));
  PyCapsule_SetContext(capsule.ptr(), driver.inc_ref().ptr());
  return checked(PyCFunction_New(&method, capsule.ptr()));
}

template <class... Items>
py::object tuple_of(const Items&... items) {
  return checked(PyTuple_Pack(sizeof...(Items), items.ptr()...));
}

void bind_driver(py::module_& module);
void bind_single(py::module_& module);
void bind_vector(py::module_& module);

}  // namespace gridrush
