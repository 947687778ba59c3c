#include "bindings/driver.hpp"

#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "engine/snapshot.hpp"

namespace gridrush {

void limit_output(double bytes, const std::string& call, const char* advice) {
  constexpr double kMebibyte = 1 << 20;
  if (bytes <= 8192 * kMebibyte) return;
  throw py::value_error(call + " would return " + std::to_string(std::llround(bytes / kMebibyte)) +
                        " MiB; the limit is 8192 MiB a call" + advice);
}

Driver::Driver(std::shared_ptr<const AnyKernel> kernel, const BatchSettings& settings,
               const Shape& leading, bool share, bool informs)
    : batch_(std::move(kernel), settings),
      observation_(batch_.traits()[Part::observation],
                   {.leading = leading,
                    .share = share,
                    .split_agents = leading.empty() && !batch_.traits().action_shape.empty()}),
      info_(informs ? batch_.traits()[Part::info] : Fields(),
            {.leading = leading, .share = share, .masks = !leading.empty()}) {}

void Driver::raise_reset_needed(const char* call) {
  py::set_error(py::module_::import("gymnasium.error").attr("ResetNeeded"),
                (std::string("call reset() before ") + call).c_str());
  throw py::error_already_set();
}

py::object Driver::reset_rows(const ResetRequest& request, const Arrays* info) {
  const Arrays& arrays = observation_.take();
  without_gil_if_long(batch_.reset_work(), [&] { batch_.reset(request, arrays, info); });
  started_ = true;
  return observation_.build();
}

py::object Driver::observe() {
  const Turn turn(*this);
  require_started("observe()");
  const Arrays& arrays = observation_.take();
  without_gil_if_long(batch_.step_work(), [&] { batch_.write(Part::observation, arrays); });
  return observation_.build();
}

std::vector<int64_t> Driver::chosen_rows(const std::optional<NdArray<int64_t>>& indices) const {
  if (!indices) {
    std::vector<int64_t> all(batch_.rows());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  std::vector<int64_t> rows(indices->data(), indices->data() + indices->size());
  for (const int64_t row : rows) {
    if (row < 0 || std::cmp_greater_equal(row, batch_.rows())) {
      throw py::value_error("indices must be from 0 to " + std::to_string(batch_.rows() - 1) +
                            ", not " + std::to_string(row));
    }
  }
  return rows;
}

NdArray<uint32_t> Driver::get_state(const std::optional<NdArray<int64_t>>& indices) {
  const Turn turn(*this);
  require_started("get_state() or render()");
  const std::vector<int64_t> rows = chosen_rows(indices);
  NdArray<uint32_t> state({rows.size(), snapshot::Format(batch_.kernel(), 0).words()});
  batch_.save(rows, state.mutable_data());
  return state;
}

void Driver::set_state(const NdArray<uint32_t>& state,
                       const std::optional<NdArray<int64_t>>& indices) {
  const Turn turn(*this);
  if (indices) require_started("set_state() with indices");
  require(state.ndim() == 2, "a snapshot has two axes");
  batch_.load(chosen_rows(indices), {state.data(), static_cast<size_t>(state.size())},
              static_cast<size_t>(state.shape(1)));
  started_ = true;
}

py::object Driver::read(Part part, const std::optional<NdArray<uint32_t>>& records) {
  const Turn turn(*this);
  if (!records) require_started("asking about the current state");
  require(!records || (records->ndim() == 2 && part != Part::expert), "a snapshot has two axes");
  if (part == Part::expert) prepare_expert();
  const Fields& fields = batch_.traits()[part];
  const Py_intptr_t rows = records ? records->shape(0) : static_cast<Py_intptr_t>(batch_.rows());
  auto& kept = readings_[static_cast<size_t>(part)];
  if (!kept || kept->leading()[0] != rows) {
    limit_output(static_cast<double>(rows) * static_cast<double>(fields.bytes()),
                 "observing " + std::to_string(rows) + " states", ". Split them");
    kept.emplace(fields, Outputs::Form{.leading = {rows}});
  }
  const Arrays& arrays = kept->take();
  const double work = batch_.step_work() / static_cast<double>(batch_.rows());
  without_gil_if_long(work * static_cast<double>(rows), [&] {
    if (!records) return batch_.write(part, arrays);
    batch_.read({records->data(), static_cast<size_t>(records->size())},
                static_cast<size_t>(records->shape(1)), part, arrays);
  });
  return kept->build();
}

void Driver::prepare_expert() {
  if (expert_ready_) return;
  const WithoutGil released;
  batch_.kernel().prepare_expert();
  expert_ready_ = true;
}

void Driver::release() {
  const Turn turn(*this);
  batch_.release();
  observation_.release();
  info_.release();
  for (auto& reading : readings_) reading.reset();
}

void bind_driver(py::module_& module) {
  py::enum_<Autoreset>(module, "Autoreset")
      .value("NEXT_STEP", Autoreset::next_step)
      .value("SAME_STEP", Autoreset::same_step)
      .value("DISABLED", Autoreset::disabled);
  py::class_<Driver>(module, "Driver")
      .def_property_readonly("started", &Driver::started)
      .def("observe", &Driver::observe)
      .def("get_state", &Driver::get_state)
      .def("set_state", &Driver::set_state)
      .def("read", &Driver::read)
      .def("release", &Driver::release);
  module.attr("STREAM_OFFSET") = snapshot::kHeaderWords;
}

}  // namespace gridrush
