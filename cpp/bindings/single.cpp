#include "bindings/driver.hpp"
#include "bindings/fast_step.hpp"
#include "bindings/inputs.hpp"

namespace gridrush {
namespace {

// A batch of one row without autoreset, which speaks in Python numbers.
class Single final : public Driver {
 public:
  static constexpr std::array kArguments = {"action"};

  Single(std::shared_ptr<AnyKernel> kernel, uint32_t time_limit, uint64_t fingerprint)
      : Driver(std::move(kernel), {.time_limit = time_limit, .fingerprint = fingerprint}, {}, false,
               true) {}

  py::object reset(std::optional<uint64_t> seed, const std::vector<int32_t>& placement) {
    const Turn turn(*this);
    const py::object observation =
        reset_rows({.seeds = seed ? &*seed : nullptr, .first_placement = placement}, &info_.take());
    warned_ = false;
    return tuple_of(observation, info_.build());
  }

  py::object step(py::handle action) {
    const Turn turn(*this);
    require_started("step()");
    const Traits& traits = batch_.traits();
    std::array<int64_t, kMaxAgents> actions;
    read_single_actions(action, {actions.data(), traits.agents()});
    if (!warned_ && batch_.is_finished(0)) warn_finished();

    std::array<double, kMaxAgents> rewards;
    uint8_t terminated = 0;
    uint8_t truncated = 0;
    batch_.step_single(
        {actions.data(), sizeof(int64_t), true},
        {rewards.data(), &terminated, &truncated, &observation_.take(), &info_.take()});
    return tuple_of(observation_.build(), reward_object({rewards.data(), traits.rewards()}),
                    py::handle(terminated != 0 ? Py_True : Py_False),
                    py::handle(truncated != 0 ? Py_True : Py_False), info_.build());
  }

 private:
  py::object reward_object(std::span<const double> rewards) const {
    if (batch_.traits().reward_shape.empty()) return py::float_(rewards[0]);
    py::list list(rewards.size());
    for (size_t agent = 0; agent < rewards.size(); ++agent) {
      PyList_SET_ITEM(list.ptr(), agent, py::float_(rewards[agent]).release().ptr());
    }
    return list;
  }

  void warn_finished() {
    warned_ = true;
    const char* message = "step() was called after the episode ended; nothing moves until reset()";
    if (PyErr_WarnEx(PyExc_UserWarning, message, 1) != 0) throw py::error_already_set();
  }

  bool warned_ = false;
};

}  // namespace

void bind_single(py::module_& module) {
  py::class_<Single, Driver>(module, "Single")
      .def(py::init<std::shared_ptr<AnyKernel>, uint32_t, uint64_t>())
      .def("reset", &Single::reset)
      .def("restart", [](Single& single) { return single.reset({}, {}); })
      .def("bind_step", &fast_step<Single>);
}

}  // namespace gridrush
