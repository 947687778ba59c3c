// The face of a game's loops. It is const and re-entrant, and works on rows that the caller owns:
// the batch, `observe(states)` and the JAX calls are all its clients.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/game.hpp"
#include "engine/policy.hpp"
#include "engine/rows.hpp"
#include "engine/seal.hpp"
#include "engine/totals.hpp"

namespace gridrush {

// What can be read off a row. `legal` is a flag for each action.
enum class Part { observation, info, named, expert, legal };

struct Traits {
  std::array<Fields, 5> parts;
  std::vector<size_t> action_shape;  // Of one row: the agent axis, or none.
  std::vector<size_t> reward_shape;
  uint32_t actions;
  bool takes_any_action;
  bool masked;
  bool costly;
  size_t states;  // 0 unless a table can play the game.
  size_t saved_words;
  size_t row_bytes;
  size_t row_alignment;  // Threads split the rows at multiples of this.
  Effort effort;

  const Fields& operator[](Part part) const { return parts[static_cast<size_t>(part)]; }
  size_t agents() const { return action_shape.empty() ? 1 : action_shape[0]; }
  size_t rewards() const { return reward_shape.empty() ? 1 : reward_shape[0]; }
};

// A null mask stands for every row.
struct ResetRequest {
  const uint8_t* mask = nullptr;
  const uint64_t* seeds = nullptr;
  const uint8_t* seed_mask = nullptr;
  std::span<const int32_t> first_placement = {};
  size_t placement_stride = 0;  // 0 if all rows get the first.

  std::span<const int32_t> placement(size_t row) const {
    return {first_placement.data() + row * placement_stride, first_placement.size()};
  }
};

enum class Autoreset { next_step, same_step, disabled };

// Where steps write, each array indexed by `step * width + row`. Those that may be null are
// skipped.
template <class Real>
struct Sinks {
  Real* rewards;
  uint8_t* terminations;
  uint8_t* truncations;
  const Arrays* observation = nullptr;
  const Arrays* info = nullptr;
  const Arrays* episodes = nullptr;  // The fields of `Totals::Report`.
  // Only with a policy, whose info is of the state before a same-step reset.
  int64_t* actions = nullptr;
  uint8_t* resets = nullptr;
};

template <class Real>
struct Plan {
  uint32_t time_limit;  // 0 for none.
  Autoreset autoreset;
  size_t width;
  const void* actions;  // Checked: bytes, or int64_t for a game that takes any action.
  Sinks<Real> sinks;
  uint8_t* restarted;      // Receives, by row, whether the last step reset it.
  Rows* finals = nullptr;  // Receives the state in which a same-step reset found a row.
  Totals* totals = nullptr;
  const Policy* policy = nullptr;
  Rng* streams = nullptr;  // The policy's, by row.
};

class AnyKernel {
 public:
  // A saved row begins with its stream, its step count and its flags.
  static constexpr size_t kRowWords = 4;

  AnyKernel() = default;
  AnyKernel(const AnyKernel&) = delete;
  AnyKernel& operator=(const AnyKernel&) = delete;
  virtual ~AnyKernel() = default;

  const Traits& traits() const { return traits_; }
  Rows make_rows(size_t count) const { return {count, traits_.row_bytes}; }

  virtual void check_placement(std::span<const int32_t> placement) const = 0;
  virtual void reset(Rows& rows, Range range, const ResetRequest& request) const = 0;
  virtual void step(Rows& rows, Range range, Range steps, const Plan<float>& plan) const = 0;
  // One step of the first row, with rewards at full precision and no policy or totals.
  virtual void step_single(Rows& rows, const Plan<double>& plan) const = 0;
  // Row `i` goes to entry `i` of the arrays, unless the mask has a zero there.
  virtual void write(Part part, Rows& rows, Range range, const Arrays& arrays,
                     const uint8_t* mask) const = 0;
  // One row's observation goes to the arrays' first entry.
  virtual void observe_one(Rows& rows, size_t row, const Arrays& arrays) const = 0;
  virtual bool is_finished(Rows& rows, size_t row) const = 0;
  // Comes before any use of the expert.
  virtual void prepare_expert() const = 0;

  // The stored form of a row, which later releases read: kRowWords + `saved_words` words.
  virtual void save(Rows& rows, size_t row, std::span<uint32_t> words) const = 0;
  virtual bool load(Rows& rows, size_t row, std::span<const uint32_t> words) const = 0;

  // The first rows as they are in memory, each followed by its seal. That is
  // many times faster than the stored form. `unpack` returns false at a broken seal.
  virtual void pack(Rows& rows, size_t count, Seal key, uint32_t* words) const = 0;
  virtual bool unpack(Rows& rows, size_t count, Seal key, const uint32_t* words) const = 0;

 protected:
  Traits traits_{};
};

}  // namespace gridrush
