#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/actions.hpp"
#include "engine/game.hpp"
#include "engine/governor.hpp"

namespace gridrush {

enum class Autoreset { next_step, same_step, disabled };

struct BatchSettings {
  size_t rows = 1;
  uint32_t time_limit = 0;  // 0 for none.
  Autoreset autoreset = Autoreset::disabled;
  size_t threads = 1;
  bool automatic_threads = false;  // Use `threads` only while that measures faster than one.
  uint64_t fingerprint = 0;        // Of the game's options; snapshots carry it.
};

// What the game-independent code needs to know about a game.
struct GameTraits {
  std::vector<Field> observation;
  std::vector<Field> info;
  bool multi_agent;
  size_t agents;
  uint32_t actions;
  bool takes_any_action;
  size_t saved_words;
  size_t row_bytes;
  size_t row_alignment;
  Cost cost;
};

// Where steps write, each array indexed by `step * rows + row`. Null fields are skipped.
template <class Real>
struct Sinks {
  Real* rewards;
  uint8_t* terminations;
  uint8_t* truncations;
  const Arrays* observation;
  const Arrays* info;
};

// A null mask stands for every row.
struct ResetRequest {
  const uint8_t* mask = nullptr;
  const uint64_t* seeds = nullptr;
  const uint8_t* seed_mask = nullptr;
  std::span<const int32_t> placement = {};
};

// The half of a batch that is the same for every game: checks, threads and interruption. A call
// that throws leaves the rows as they were. `Batch<Game>` supplies the loops.
class AnyBatch {
 public:
  static constexpr size_t kMaxRows = size_t{1} << 24;

  AnyBatch(GameTraits traits, const BatchSettings& settings);
  AnyBatch(const AnyBatch&) = delete;
  AnyBatch& operator=(const AnyBatch&) = delete;
  virtual ~AnyBatch() = default;

  const GameTraits& traits() const { return traits_; }
  const BatchSettings& settings() const { return settings_; }
  size_t rows() const { return settings_.rows; }
  // Estimated nanoseconds for one step, and for one reset, of all rows.
  double step_work() const { return static_cast<double>(rows()) * (traits_.cost.step + writing_); }
  double reset_work() const {
    return static_cast<double>(rows()) * (traits_.cost.reset + writing_);
  }

  // Observes every row, and informs of those that it resets.
  void reset(const ResetRequest& request, const Arrays& observation, const Arrays& info);
  // `actions` is [steps, rows, agents].
  void step(const Integers& actions, size_t steps, const Sinks<float>& sinks);
  // The step of a one-row batch, with rewards at full precision and nothing to schedule.
  void step_single(const Integers& actions, const Sinks<double>& sinks);
  void observe(const Arrays& observation);
  void expert_actions(int64_t* actions);

  virtual bool is_finished(size_t row) = 0;
  // Which rows the last step reset automatically.
  std::span<const uint8_t> restarted() const { return restarted_; }
  // In same-step mode, the state in which a restarted row's episode ended.
  virtual void observe_final(size_t row, const Output& observation) = 0;
  virtual void inform_final(const Arrays& info) = 0;

  // A row's stream, step count, flags and game state as kRowWords + `saved_words` words.
  static constexpr size_t kRowWords = 4;
  virtual void save(size_t row, std::span<uint32_t> words) = 0;
  virtual bool can_load(std::span<const uint32_t> words) = 0;
  // The words of `rows[i]`, which `can_load` has accepted, begin `i * stride` after `first`.
  void load(std::span<const int64_t> rows, std::span<const uint32_t> first, size_t stride);

 protected:
  struct Range {
    size_t begin;
    size_t end;
  };

  virtual void check_placement(std::span<const int32_t> placement) = 0;
  virtual void reset_rows(Range rows, const ResetRequest& request) = 0;
  virtual void step_rows(Range rows, Range steps, const void* actions,
                         const Sinks<float>& sinks) = 0;
  virtual void step_first_row(const void* actions, const Sinks<double>& sinks) = 0;
  virtual void observe_range(Range rows, const Arrays& observation) = 0;
  virtual void inform_range(Range rows, const uint8_t* mask, const Arrays& info) = 0;
  virtual void load_row(size_t row, std::span<const uint32_t> words) = 0;
  virtual void prepare_expert() = 0;
  virtual void expert_rows(Range rows, int64_t* actions) = 0;
  virtual void back_up() = 0;
  virtual void roll_back() = 0;

  uint8_t* restarted_flags() { return restarted_.data(); }

 private:
  size_t threads_for(double work) const;
  const void* checked_copy(const Integers& actions, size_t steps, size_t threads);
  [[noreturn]] void refuse(const Integers& actions, size_t steps) const;
  template <class Task>
  void for_each_chunk(size_t threads, double worst_row_work, Task task);
  template <class Change>
  void all_or_nothing(double usual_work, double worst_work, Change change);

  GameTraits traits_;
  BatchSettings settings_;
  double writing_;  // Estimated nanoseconds to write one row's observation and info.
  Governor governor_;
  std::vector<int64_t> actions_;
  std::vector<uint8_t> restarted_;
};

}  // namespace gridrush
