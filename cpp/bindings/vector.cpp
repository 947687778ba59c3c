#include <algorithm>
#include <cstring>
#include <utility>

#include "bindings/driver.hpp"
#include "bindings/fast_step.hpp"
#include "bindings/inputs.hpp"
#include "bindings/run.hpp"
#include "engine/bytes.hpp"

namespace gridrush {
namespace {

// A batch that speaks in NumPy arrays, as Gymnasium's vector environments do.
class Vector final : public Driver {
 public:
  static constexpr std::array kArguments = {"actions", "out"};

  Vector(std::shared_ptr<const AnyKernel> kernel, const BatchSettings& settings, bool share,
         bool informs)
      : Driver(std::move(kernel), settings, shape(settings), share, informs),
        informs_(informs),
        fields_(batch_.traits(), false),
        results_(fields_, {.leading = shape(settings), .share = share}),
        episodes_(batch_.totals().report, {.leading = shape(settings), .share = share}),
        final_observation_(batch_.traits()[Part::observation], {}),
        final_info_(informs ? batch_.traits()[Part::info] : Fields(),
                    {.leading = shape(settings), .masks = true}),
        masks_{{{py::dtype::of<bool>(), shape(settings), false},
                {py::dtype::of<bool>(), shape(settings), false}}},
        objects_(py::dtype("object"), shape(settings), false) {}

  // `placements` has one row for all, or one for each.
  py::object reset(const std::optional<NdArray<bool>>& mask,
                   const std::optional<NdArray<uint64_t>>& seeds,
                   const std::optional<NdArray<bool>>& seed_mask,
                   const std::optional<NdArray<int32_t>>& placements) {
    const Turn turn(*this);
    ResetRequest request = {.seeds = per_row<uint64_t>(seeds),
                            .seed_mask = per_row<uint8_t>(seed_mask)};
    if (placements) {
      const auto count = static_cast<size_t>(placements->shape(0));
      const auto width = static_cast<size_t>(placements->shape(1));
      require(count == 1 || count == batch_.rows(), "expected one placement, or one per row");
      request.first_placement = {placements->data(), width};
      request.placement_stride = count == 1 ? 0 : width;
    }
    std::vector<uint8_t> rows;  // A copy, with nothing in it but zeros and ones.
    if (const auto* given = per_row<uint8_t>(mask)) {
      rows.assign(given, given + batch_.rows());
      for (uint8_t& row : rows) row = row != 0 ? 1 : 0;
      if (!all_of(rows, 1)) require_started("resetting only some rows");
      request.mask = rows.data();
    }
    const Arrays& info = mask ? info_.take_cleared() : info_.take();
    const py::object observation = reset_rows(request, informs_ ? &info : nullptr);
    return tuple_of(observation, mask && all_of(rows, 0) ? py::dict() : info_.build(request.mask));
  }

  py::object step(py::handle actions, py::handle out) {
    const Turn turn(*this);
    require_started("step()");
    const ActionArray array(actions);
    array.require_shape({batch_.rows()}, batch_.traits().agents());
    if (!out || out.is_none()) {
      return step_into(array, observation_.take(), [&] { return observation_.build(); });
    }
    Loans loans;
    loans.keep_apart(array.integers().data, array.bytes(), "the actions");
    return step_into(array, observation_.borrow(out, loans, "out"), [&] { return out; });
  }

  // With a policy, this also writes the first observation.
  Run begin(const RunShape& shape, const py::sequence& given) {
    constexpr double kMostBytesKept = 1 << 30;
    const Turn turn(*this);
    require_started("rollout() or collect()");
    if (!runs_ || runs_->shape() != shape) runs_.emplace(batch_, shape);
    Run run = runs_->make(given);
    if (runs_->bytes() > kMostBytesKept) runs_.reset();
    if (const auto& first = run.memory[Run::kObservations]; first && shape.with_policy) {
      without_gil_if_long(batch_.step_work(), [&] { batch_.write(Part::observation, *first); });
    }
    return run;
  }

  // Takes the run's steps with `[steps, rows]` actions, or only step `at` with `[rows]`. A policy
  // of the core needs no actions.
  void play(const Run& run, py::handle actions, const Policy* policy, std::optional<size_t> at) {
    const Turn turn(*this);
    require((policy != nullptr) == run.shape.with_policy, "this run is of another kind");
    if (policy != nullptr && policy->kind() == Policy::Kind::expert) prepare_expert();
    const size_t steps = at ? 1 : run.shape.steps;
    std::optional<ActionArray> array;
    if (policy == nullptr || policy->kind() == Policy::Kind::given) {
      const ActionArray& given = array.emplace(actions);
      at ? given.require_shape({batch_.rows()}, batch_.traits().agents())
         : given.require_shape({steps, batch_.rows()}, batch_.traits().agents());
    }
    without_gil_if_long(static_cast<double>(steps) * batch_.step_work(), [&] {
      run.play(batch_, at.value_or(0), steps, array ? &array->integers() : nullptr, policy);
    });
  }

  void seed_policy(const NdArray<uint64_t>& seeds) {
    const Turn turn(*this);
    const auto* values = per_row<uint64_t>(std::optional(seeds));
    for (size_t row = 0; row < batch_.rows(); ++row) batch_.seed_stream(row, values[row]);
  }

  // Views of what a snapshot leaves out. An interrupted call may leave them stale, so ask anew.
  py::dict counters() {
    const Turn turn(*this);
    const py::object owner = py::cast(static_cast<Driver*>(this));
    const auto view = [&](auto&& values) {
      return py::array(std::ssize(values), values.data(), owner);
    };
    Totals& totals = batch_.totals();
    const std::span streams(reinterpret_cast<uint32_t*>(batch_.streams().data()),
                            2 * batch_.rows());
    using py::literals::operator""_a;
    return py::dict("streams"_a = view(streams), "returns"_a = view(totals.returns),
                    "lengths"_a = view(totals.lengths), "costs"_a = view(totals.costs));
  }

  void release() override {
    Driver::release();
    for (Outputs* outputs : {&results_, &episodes_, &final_observation_, &final_info_}) {
      outputs->release();
    }
    for (Recycler* recycler : {&masks_[0], &masks_[1], &objects_}) recycler->release();
    runs_.reset();
  }

 private:
  static Shape shape(const BatchSettings& settings) {
    return {static_cast<Py_intptr_t>(settings.rows)};
  }

  static bool all_of(std::span<const uint8_t> flags, int value) {
    return std::memchr(flags.data(), 1 - value, flags.size()) == nullptr;
  }

  template <class T, class Item>
  const T* per_row(const std::optional<NdArray<Item>>& array) const {
    if (!array) return nullptr;
    require(std::cmp_equal(array->size(), batch_.rows()), "expected one value per row");
    return reinterpret_cast<const T*>(array->data());
  }

  template <class Observation>
  py::object step_into(const ActionArray& actions, const Arrays& arrays, Observation observation) {
    Sinks<float> sinks = fields_.sinks(results_.take(), 0);
    sinks.observation = &arrays;
    sinks.info = informs_ ? &info_.take() : nullptr;
    sinks.episodes = batch_.settings().totals ? &episodes_.take() : nullptr;
    without_gil_if_long(batch_.step_work(), [&] { batch_.step(&actions.integers(), 1, sinks); });

    const py::object info = info_.build();
    if (batch_.settings().autoreset == Autoreset::same_step && !all_of(batch_.restarted(), 0)) {
      add_finals(info);
    }
    if (sinks.episodes != nullptr) {
      const bool* ended = &Output(*sinks.episodes, 0)[batch_.totals().report.ended];
      if (!all_of({reinterpret_cast<const uint8_t*>(ended), batch_.rows()}, 0) &&
          PyDict_Update(info.ptr(), episodes_.build().ptr()) != 0) {
        throw py::error_already_set();
      }
    }
    return tuple_of(observation(), results_.value(0), results_.value(1), results_.value(2), info);
  }

  void add_finals(const py::object& info) {
    const std::span<const uint8_t> ended = batch_.restarted();
    for (Recycler& mask : masks_) std::memcpy(mask.take(), ended.data(), ended.size());
    if (informs_) batch_.inform_final(final_info_.take_cleared());
    info[final_keys_[0]] = final_observations();
    info[final_keys_[1]] = masks_[0].array();
    info[final_keys_[2]] = final_info_.build(ended.data());
    info[final_keys_[3]] = masks_[1].array();
  }

  // An array of objects: a single environment's observation where an episode ended, else None.
  py::object final_observations() {
    auto* items = static_cast<PyObject**>(objects_.take());
    // A recycled array is mostly None already, and counting references is the main cost here.
    for (size_t row = 0, end = batch_.rows(); row < end; ++row) {
      if (items[row] != Py_None) Py_XDECREF(std::exchange(items[row], Py_NewRef(Py_None)));
    }
    for_each_marked(batch_.restarted(), [&](size_t row) {
      batch_.observe_final(row, final_observation_.take());
      Py_DECREF(std::exchange(items[row], final_observation_.build().release().ptr()));
    });
    return objects_.array();
  }

  bool informs_;
  Results fields_;
  Outputs results_;
  Outputs episodes_;
  Outputs final_observation_;
  Outputs final_info_;
  std::array<Recycler, 2> masks_;
  Recycler objects_;
  std::array<py::str, 4> final_keys_ = {"final_obs", "_final_obs", "final_info", "_final_info"};
  std::optional<RunMaker> runs_;
};

}  // namespace

void bind_vector(py::module_& module) {
  py::class_<Policy>(module, "Policy")
      .def(py::init([](const std::string& kind, double epsilon) {
        using Kind = Policy::Kind;
        return Policy(kind == "random"   ? Kind::random
                      : kind == "expert" ? Kind::expert
                                         : Kind::given,
                      epsilon);
      }))
      .def(py::init([](const NdArray<double>& table, double epsilon) {
        const std::span chances(table.data(), static_cast<size_t>(table.size()));
        return Policy(chances, static_cast<uint32_t>(table.shape(1)), epsilon);
      }));
  py::class_<Run>(module, "Run").def_readonly("groups", &Run::groups);
  module.def("strings", [](const NdArray<uint8_t>& text) {
    return strings(reinterpret_cast<const char*>(text.data()), static_cast<size_t>(text.shape(0)),
                   static_cast<size_t>(text.shape(1)));
  });
  py::class_<Vector, Driver>(module, "Vector")
      .def(py::init([](const std::shared_ptr<AnyKernel>& kernel, size_t rows, uint32_t time_limit,
                       Autoreset autoreset, size_t threads, bool automatic_threads, bool totals,
                       uint64_t fingerprint, bool share, bool informs) {
        const size_t bytes = kernel->traits()[Part::observation].bytes();
        limit_output(static_cast<double>(rows) * static_cast<double>(bytes),
                     "a step with num_envs=" + std::to_string(rows), "");
        const BatchSettings settings = {rows,   time_limit, autoreset, threads, automatic_threads,
                                        totals, fingerprint};
        return std::make_unique<Vector>(kernel, settings, share, informs);
      }))
      .def("reset", &Vector::reset)
      .def("begin",
           [](Vector& vector, size_t steps, bool with_policy, bool observations, bool info,
              bool episodes, const py::sequence& given) {
             return vector.begin({steps, with_policy, observations, info, episodes}, given);
           })
      .def("play", &Vector::play)
      .def("seed_policy", &Vector::seed_policy)
      .def("counters", &Vector::counters)
      .def("bind_step", &fast_step<Vector>);
}

}  // namespace gridrush
