#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "bindings/any_game.hpp"
#include "bindings/driver.hpp"
#include "bindings/inputs.hpp"
#include "engine/bytes.hpp"

namespace gridrush {
namespace {

using Shape = std::vector<Py_intptr_t>;

// The size of what one call returns, which is refused past the limit.
double output_bytes(const GameTraits& traits, size_t rows, size_t steps, bool with_observations) {
  constexpr double kMebibyte = 1 << 20;
  size_t per_row = traits.agents * sizeof(float) + 2;
  for (const Field& field : traits.observation) per_row += with_observations ? field.bytes() : 0;
  const double bytes =
      static_cast<double>(steps) * static_cast<double>(rows) * static_cast<double>(per_row);
  if (bytes <= 8192 * kMebibyte) return bytes;
  const std::string size = " would return " + std::to_string(std::llround(bytes / kMebibyte)) +
                           " MiB; the limit is 8192 MiB a call";
  if (steps <= 1) throw py::value_error("a step with num_envs=" + std::to_string(rows) + size);
  throw py::value_error("a rollout of " + std::to_string(steps) + " steps" + size +
                        ". Split it, or pass observations=False");
}

// The rewards and the two flags of a step or a rollout.
class Results {
 public:
  Results(const GameTraits& traits, const Shape& leading, bool share)
      : rewards_(py::dtype::of<float>(), with_agents(traits, leading), share),
        terminations_(py::dtype::of<bool>(), leading, share),
        truncations_(py::dtype::of<bool>(), leading, share) {}

  Sinks<float> take(const Arrays* observation, const Arrays* info) {
    return {static_cast<float*>(rewards_.take()), static_cast<uint8_t*>(terminations_.take()),
            static_cast<uint8_t*>(truncations_.take()), observation, info};
  }

  template <class... Info>
  py::object build(const py::object& observation, const Info&... info) const {
    return tuple_of(observation, rewards_.array(), terminations_.array(), truncations_.array(),
                    info...);
  }

 private:
  static Shape with_agents(const GameTraits& traits, Shape shape) {
    if (traits.multi_agent) shape.push_back(static_cast<Py_intptr_t>(traits.agents));
    return shape;
  }

  Recycler rewards_;
  Recycler terminations_;
  Recycler truncations_;
};

// The arrays of rollouts of one length, kept for the next rollout of that length.
struct RolloutArrays {
  RolloutArrays(const GameTraits& traits, const Shape& leading)
      : steps(static_cast<size_t>(leading[0])),
        observation(traits.observation, {.leading = leading}),
        results(traits, leading, false) {}

  size_t steps;
  Outputs observation;
  Results results;
};

// A batch that speaks in NumPy arrays, as Gymnasium's vector environments do.
class Vector final : public Driver {
 public:
  static constexpr const char* kArgument = "actions";
  static constexpr double kMaxRecycledRolloutBytes = 1 << 30;

  Vector(const AnyGame& game, const BatchSettings& settings, bool share)
      : Driver(game.make_batch(settings), shape(settings), share),
        results_(batch_->traits(), shape(settings), share),
        final_observation_(batch_->traits().observation, {}),
        final_info_(batch_->traits().info, {.leading = shape(settings), .is_info = true}),
        masks_(py::dtype::of<bool>(), shape(settings), false),
        objects_(py::dtype("object"), shape(settings), false),
        has_step_only_info_(std::ranges::any_of(batch_->traits().info, &Field::after_step)) {}

  py::object reset(const std::optional<Array<bool>>& mask,
                   const std::optional<Array<uint64_t>>& seeds,
                   const std::optional<Array<bool>>& seed_mask,
                   const std::vector<int32_t>& placement) {
    const Turn turn(*this);
    ResetRequest request = {.seeds = per_row<uint64_t>(seeds),
                            .seed_mask = per_row<uint8_t>(seed_mask),
                            .placement = placement};
    py::object rows;
    if (mask) {
      request.mask = copy_mask(per_row<uint8_t>(mask), true);
      if (std::memchr(request.mask, 0, batch_->rows()) != nullptr) {
        require_started("resetting only some rows");
      }
      rows = masks_.array();
    }
    const Arrays& info = mask ? info_.take_for(request.mask) : info_.take();
    const py::object observation = reset_rows(request, info);
    if (mask && std::memchr(request.mask, 1, batch_->rows()) == nullptr) {
      return tuple_of(observation, py::dict());
    }
    return tuple_of(observation, info_.build({rows, {}, /*any_stepped=*/false}));
  }

  py::object step(py::handle actions) {
    const Turn turn(*this);
    require_started("step()");
    const ActionArray array(actions);
    array.require_shape({batch_->rows()}, batch_->traits().agents);
    const Sinks<float> sinks = results_.take(&observation_.take(), &info_.take());
    without_gil_if_long(batch_->step_work(), [&] { batch_->step(array.integers(), 1, sinks); });
    return results_.build(observation_.build(), step_info());
  }

  py::object rollout(py::handle actions, bool with_observations) {
    const Turn turn(*this);
    require_started("rollout()");
    const GameTraits& traits = batch_->traits();
    // Sized first, because converting a strided view copies it.
    const auto steps = static_cast<size_t>(py::len_hint(actions));
    const double bytes = output_bytes(traits, batch_->rows(), steps, with_observations);
    const ActionArray array(actions);
    array.require_shape({steps, batch_->rows()}, traits.agents);

    std::unique_ptr<RolloutArrays> arrays = std::move(rollout_arrays_);
    if (!arrays || arrays->steps != steps) {
      arrays = std::make_unique<RolloutArrays>(
          traits, Shape{static_cast<Py_intptr_t>(steps), shape(batch_->settings())[0]});
    }
    const Sinks<float> sinks =
        arrays->results.take(with_observations ? &arrays->observation.take() : nullptr, nullptr);
    without_gil_if_long(static_cast<double>(steps) * batch_->step_work(),
                        [&] { batch_->step(array.integers(), steps, sinks); });
    py::object result =
        arrays->results.build(with_observations ? arrays->observation.build() : py::none());
    if (bytes <= kMaxRecycledRolloutBytes) rollout_arrays_ = std::move(arrays);
    return result;
  }

 private:
  static Shape shape(const BatchSettings& settings) {
    return {static_cast<Py_intptr_t>(settings.rows)};
  }

  template <class T, class Item>
  const T* per_row(const std::optional<Array<Item>>& array) const {
    if (!array) return nullptr;
    require(std::cmp_equal(array->size(), batch_->rows()), "expected one value per row");
    return reinterpret_cast<const T*>(array->data());
  }

  // Makes `masks_.array()` a copy of `source`, or with `same` false its negation.
  const uint8_t* copy_mask(const uint8_t* source, bool same) {
    auto* mask = static_cast<uint8_t*>(masks_.take());
    std::transform(source, source + batch_->rows(), mask,
                   [same](uint8_t value) { return (value != 0) == same; });
    return mask;
  }

  py::object step_info() {
    const auto restarted = batch_->restarted();
    const bool same_step = batch_->settings().autoreset == Autoreset::same_step;
    const auto has = [&](int value) {
      return std::memchr(restarted.data(), value, restarted.size()) != nullptr;
    };
    if ((!same_step && !has_step_only_info_) || !has(1)) return info_.build();
    py::object stepped;
    if (has_step_only_info_) {
      copy_mask(restarted.data(), false);
      stepped = masks_.array();
    }
    py::object info = info_.build({{}, stepped, has(0)});
    if (same_step) add_finals(info);
    return info;
  }

  void add_finals(const py::object& info) {
    const uint8_t* ended = copy_mask(batch_->restarted().data(), true);
    const py::object mask = masks_.array();
    info[final_keys_[0]] = final_observations();
    info[final_keys_[1]] = mask;
    batch_->inform_final(final_info_.take_for(ended));
    info[final_keys_[2]] = final_info_.build({mask, {}});
    info[final_keys_[3]] = mask;
  }

  // An array of objects: a single environment's observation where an episode ended, else None.
  py::object final_observations() {
    auto* items = static_cast<PyObject**>(objects_.take());
    // A recycled array is mostly None already, and counting references is the main cost here.
    for (size_t row = 0, end = batch_->rows(); row < end; ++row) {
      if (items[row] != Py_None) Py_XDECREF(std::exchange(items[row], Py_NewRef(Py_None)));
    }
    for_each_marked(batch_->restarted(), [&](size_t row) {
      batch_->observe_final(row, Output(final_observation_.take(), 0));
      Py_DECREF(std::exchange(items[row], final_observation_.build().release().ptr()));
    });
    return objects_.array();
  }

  Results results_;
  Outputs final_observation_;
  Outputs final_info_;
  Recycler masks_;
  Recycler objects_;
  bool has_step_only_info_;
  std::array<py::str, 4> final_keys_ = {"final_obs", "_final_obs", "final_info", "_final_info"};
  std::unique_ptr<RolloutArrays> rollout_arrays_;
};

}  // namespace

void bind_vector(py::module_& module) {
  py::class_<Vector, Driver>(module, "Vector")
      .def(py::init([](const AnyGame& game, size_t rows, uint32_t time_limit, Autoreset autoreset,
                       size_t threads, bool automatic_threads, uint64_t fingerprint, bool share) {
        output_bytes(game.make_batch({})->traits(), rows, 1, true);
        const BatchSettings settings = {rows,    time_limit,        autoreset,
                                        threads, automatic_threads, fingerprint};
        return std::make_unique<Vector>(game, settings, share);
      }))
      .def("reset", &Vector::reset)
      .def("rollout", &Vector::rollout)
      .def_property_readonly("step", &fast_step<Vector>);
}

}  // namespace gridrush
