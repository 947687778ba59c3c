#include "bindings/driver.hpp"

#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "engine/snapshot.hpp"

namespace gridrush {

Driver::Driver(std::unique_ptr<AnyBatch> batch, const std::vector<Py_intptr_t>& leading, bool share)
    : batch_(std::move(batch)),
      observation_(batch_->traits().observation,
                   {.leading = leading,
                    .share = share,
                    .split_agents = leading.empty() && batch_->traits().multi_agent}),
      info_(batch_->traits().info, {.leading = leading, .share = share, .is_info = true}) {}

void Driver::raise_reset_needed(const char* call) {
  py::set_error(py::module_::import("gymnasium.error").attr("ResetNeeded"),
                (std::string("call reset() before ") + call).c_str());
  throw py::error_already_set();
}

py::object Driver::reset_rows(const ResetRequest& request, const Arrays& info) {
  const Arrays& arrays = observation_.take();
  without_gil_if_long(batch_->reset_work(), [&] { batch_->reset(request, arrays, info); });
  started_ = true;
  return observation_.build();
}

py::object Driver::observe() {
  const Turn turn(*this);
  require_started("observe()");
  const Arrays& arrays = observation_.take();
  without_gil_if_long(batch_->step_work(), [&] { batch_->observe(arrays); });
  return observation_.build();
}

std::vector<int64_t> Driver::chosen_rows(const std::optional<Array<int64_t>>& indices) const {
  if (!indices) {
    std::vector<int64_t> all(batch_->rows());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  std::vector<int64_t> rows(indices->data(), indices->data() + indices->size());
  for (const int64_t row : rows) {
    if (row < 0 || std::cmp_greater_equal(row, batch_->rows())) {
      throw py::value_error("indices must be from 0 to " + std::to_string(batch_->rows() - 1) +
                            ", not " + std::to_string(row));
    }
  }
  return rows;
}

Array<uint32_t> Driver::get_state(const std::optional<Array<int64_t>>& indices) {
  const Turn turn(*this);
  require_started("get_state() or render()");
  const std::vector<int64_t> rows = chosen_rows(indices);
  Array<uint32_t> state({rows.size(), snapshot::record_words(*batch_)});
  snapshot::save(*batch_, rows, state.mutable_data());
  return state;
}

void Driver::set_state(const Array<uint32_t>& state, const std::optional<Array<int64_t>>& indices) {
  const Turn turn(*this);
  if (indices) require_started("set_state() with indices");
  require(state.ndim() == 2, "a snapshot has two axes");
  snapshot::load(*batch_, chosen_rows(indices), {state.data(), static_cast<size_t>(state.size())},
                 static_cast<size_t>(state.shape(1)));
  started_ = true;
}

Array<int64_t> Driver::expert_actions() {
  const Turn turn(*this);
  require_started("asking the expert");
  std::vector<size_t> shape = {batch_->rows()};
  if (batch_->traits().multi_agent) shape.push_back(batch_->traits().agents);
  Array<int64_t> actions(shape);
  int64_t* out = actions.mutable_data();
  // The first call builds the expert's tables.
  without_gil_if_long(expert_ready_ ? batch_->step_work() : HUGE_VAL,
                      [&] { batch_->expert_actions(out); });
  expert_ready_ = true;
  return actions;
}

void bind_driver(py::module_& module) {
  py::enum_<Autoreset>(module, "Autoreset")
      .value("NEXT_STEP", Autoreset::next_step)
      .value("SAME_STEP", Autoreset::same_step)
      .value("DISABLED", Autoreset::disabled);
  py::class_<Driver>(module, "Driver")
      .def_property_readonly("started", &Driver::started)
      .def_property_readonly("row_bytes", &Driver::row_bytes)
      .def("observe", &Driver::observe)
      .def("get_state", &Driver::get_state)
      .def("set_state", &Driver::set_state)
      .def("expert_actions", &Driver::expert_actions);
  module.attr("STREAM_OFFSET") = snapshot::kHeaderWords;
  module.attr("GAME_STATE_OFFSET") = snapshot::kHeaderWords + AnyBatch::kRowWords;
}

}  // namespace gridrush
