#pragma once

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "bindings/gil.hpp"
#include "bindings/outputs.hpp"
#include "engine/batch.hpp"

namespace gridrush {

template <class T>
using NdArray = py::array_t<T, py::array::c_style>;

// What the Python faces of a single environment and of a batch have in common.
class Driver {
 public:
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  bool started() const { return started_; }
  py::object observe();
  // A part of every row, or of the records of a snapshot, as arrays with a row axis.
  py::object read(Part part, const std::optional<NdArray<uint32_t>>& records);
  NdArray<uint32_t> get_state(const std::optional<NdArray<int64_t>>& indices);
  void set_state(const NdArray<uint32_t>& state, const std::optional<NdArray<int64_t>>& indices);
  // Drops the arrays that are kept for reuse.
  virtual void release();

 protected:
  Driver(std::shared_ptr<const AnyKernel> kernel, const BatchSettings& settings,
         const Shape& leading, bool share, bool informs);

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
  py::object reset_rows(const ResetRequest& request, const Arrays* info);
  // Builds the expert's tables, without the GIL.
  void prepare_expert();

  Batch batch_;
  Outputs observation_;
  Outputs info_;

 private:
  std::vector<int64_t> chosen_rows(const std::optional<NdArray<int64_t>>& indices) const;

  std::array<std::optional<Outputs>, 5> readings_;  // By part, for the last number of rows.
  bool started_ = false;
  bool busy_ = false;
  bool expert_ready_ = false;
};

// Refuses a call that would return more than the limit, with the advice.
void limit_output(double bytes, const std::string& call, const char* advice);

template <class... Items>
py::object tuple_of(const Items&... items) {
  return checked(PyTuple_Pack(sizeof...(Items), items.ptr()...));
}

void bind_driver(py::module_& module);
void bind_single(py::module_& module);
void bind_vector(py::module_& module);

}  // namespace gridrush
