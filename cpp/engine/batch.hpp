#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/actions.hpp"
#include "engine/any_kernel.hpp"
#include "engine/governor.hpp"

namespace gridrush {

struct BatchSettings {
  size_t rows = 1;
  uint32_t time_limit = 0;  // 0 for none.
  Autoreset autoreset = Autoreset::disabled;
  size_t threads = 1;
  bool automatic_threads = false;  // Use `threads` only while that measures faster than one.
  bool totals = false;
  uint64_t fingerprint = 0;  // Of the game's options; snapshots carry it.
};

// Many episodes of one game. It owns the rows, and adds checks, threads and interruption to the
// game's kernel. A call that throws leaves the rows as they were.
class Batch {
 public:
  static constexpr size_t kMaxRows = size_t{1} << 24;

  Batch(std::shared_ptr<const AnyKernel> kernel, const BatchSettings& settings);

  const AnyKernel& kernel() const { return *kernel_; }
  const Traits& traits() const { return kernel_->traits(); }
  const BatchSettings& settings() const { return settings_; }
  size_t rows() const { return settings_.rows; }
  // Estimated nanoseconds for one step, and for one reset, of all rows.
  double step_work() const {
    return static_cast<double>(rows()) * (traits().effort.step + writing_);
  }
  double reset_work() const {
    return static_cast<double>(rows()) * (traits().effort.reset + writing_);
  }

  // Observes every row, and informs of those that it resets. A seed also starts the row's policy
  // stream.
  void reset(const ResetRequest& request, const Arrays& observation, const Arrays* info);
  // `actions` is [steps, rows, agents]. It may be null for a policy that needs none.
  void step(const Integers* actions, size_t steps, const Sinks<float>& sinks,
            const Policy* policy = nullptr);
  // The step of a one-row batch, with rewards at full precision and nothing to schedule.
  void step_single(const Integers& actions, const Sinks<double>& sinks);
  void write(Part part, const Arrays& arrays);

  bool is_finished(size_t row) { return kernel_->is_finished(memory_.rows, row); }
  // Which rows the last step reset automatically.
  std::span<const uint8_t> restarted() const { return restarted_; }
  // In same-step mode, of the states in which those rows' episodes ended.
  void observe_final(size_t row, const Arrays& observation);
  void inform_final(const Arrays& info);

  // Snapshots, with a record for each of these rows. `load` also takes
  // one record for all, and starts their totals afresh.
  void save(std::span<const int64_t> rows, uint32_t* records);
  void load(std::span<const int64_t> rows, std::span<const uint32_t> records, size_t width);
  // Writes a part of each record, and changes no row.
  void read(std::span<const uint32_t> records, size_t width, Part part, const Arrays& arrays) const;

  // What a batch holds beside its snapshot.
  std::span<Rng> streams() { return memory_.streams; }
  Totals& totals() { return memory_.totals; }
  void seed_stream(size_t row, uint64_t seed) {
    memory_.streams[row] = Rng::seeded(~scramble(seed));
  }

  // Frees what was kept only to make the next call quicker.
  void release();

 private:
  struct Memory {
    Rows rows;
    std::vector<Rng> streams;
    Totals totals;
  };

  size_t threads_for(double work) const;
  double work_of(Part part) const;
  const void* checked_copy(const Integers& actions, size_t steps, size_t threads);
  [[noreturn]] void refuse(const Integers& actions, size_t steps) const;
  template <class Task>
  void for_each_chunk(size_t count, size_t threads, double worst_row_work, Task task) const;
  template <class Change>
  void all_or_nothing(double usual_work, double worst_work, Change change);

  std::shared_ptr<const AnyKernel> kernel_;
  BatchSettings settings_;
  double writing_;  // Estimated nanoseconds to write one row's observation and info.
  Memory memory_;
  std::optional<Memory> backup_;
  Rows finals_;
  Governor governor_;
  std::vector<int64_t> actions_;
  std::vector<uint8_t> restarted_;
};

}  // namespace gridrush
