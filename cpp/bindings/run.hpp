// The arrays that steps write: those of one step, and those of a rollout or a `collect`.
#pragma once

#include <cstddef>
#include <optional>

#include "bindings/outputs.hpp"
#include "engine/batch.hpp"

namespace gridrush {

// What a step gives beside its observation and info.
struct Results : Fields {
  Results(const Traits& traits, bool with_policy)
      : rewards(array<float>("rewards", traits.reward_shape)),
        terminations(scalar<bool>("terminations")),
        truncations(scalar<bool>("truncations")) {
    if (!with_policy) return;
    actions = array<int64_t>("actions", traits.action_shape);
    resets = scalar<bool>("resets");
  }

  Sinks<float> sinks(const Arrays& arrays, size_t row) const {
    const Output out(arrays, row);
    const auto bytes = [&](Scalar<bool> flag) { return reinterpret_cast<uint8_t*>(&out[flag]); };
    return {.rewards = out[rewards],
            .terminations = bytes(terminations),
            .truncations = bytes(truncations),
            .actions = actions ? out[*actions] : nullptr,
            .resets = resets ? bytes(*resets) : nullptr};
  }

  Array<float> rewards;
  Scalar<bool> terminations;
  Scalar<bool> truncations;
  std::optional<Array<int64_t>> actions;
  std::optional<Scalar<bool>> resets;
};

// Which arrays a run has. With a policy, the observations begin with the one before the first step.
struct RunShape {
  size_t steps;
  bool with_policy;
  bool observations;
  bool info;
  bool episodes;

  bool operator==(const RunShape&) const = default;
};

// Arrays of `[steps, rows, ...]` that are being filled.
struct Run {
  enum Group : uint8_t { kObservations, kResults, kInfo, kEpisodes, kGroups };

  const Batch* batch;
  RunShape shape;
  Results results;
  std::array<std::optional<Arrays>, kGroups> memory = {};
  py::list groups = py::list();  // The Python objects, or None.
  Loans loans = {};

  // Steps `first` to `first + count` of the run.
  void play(Batch& player, size_t first, size_t count, const Integers* actions,
            const Policy* policy) const;
};

// Makes runs of one shape, and reuses the arrays of those that the caller has dropped.
class RunMaker {
 public:
  RunMaker(Batch& batch, const RunShape& shape);

  const RunShape& shape() const { return shape_; }
  double bytes() const { return bytes_; }
  // `given` has an entry for each group: the caller's arrays, or None for new ones.
  Run make(const py::sequence& given);

 private:
  const Batch& batch_;
  RunShape shape_;
  Results results_;
  double bytes_ = 0;
  std::array<std::optional<Outputs>, Run::kGroups> outputs_;
};

}  // namespace gridrush
