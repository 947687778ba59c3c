#include "engine/any_batch.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <string>
#include <utility>

#include "engine/rows.hpp"
#include "engine/thread_pool.hpp"

namespace gridrush {
namespace {

// All in estimated nanoseconds.
constexpr double kWorkPerThread = 15e3;
// Fresh pages and cache misses can make a call forty times slower than its estimate.
constexpr double kWorkBetweenInterruptChecks = 2e6;
constexpr double kAlwaysShort = 10e6;
constexpr double kAlwaysLong = 200e6;
constexpr double kBackupWorkPerByte = 0.1;
constexpr double kWorkPerByte = 0.02;
constexpr double kLoadWorkPerWord = 4;
constexpr double kExpertWork = 4;

constexpr size_t kChunksPerThread = 4;
constexpr size_t kMostSpareActionWords = 1 << 20;

size_t total_bytes(const std::vector<Field>& fields) {
  size_t total = 0;
  for (const Field& field : fields) total += field.constant ? 0 : field.bytes();
  return total;
}

size_t divide_up(size_t value, size_t divisor) { return (value + divisor - 1) / divisor; }

// How many units of the given work fit between two checks for an interrupt.
size_t units_per_check(double unit_work) {
  return static_cast<size_t>(kWorkBetweenInterruptChecks / unit_work) + 1;
}

BatchSettings validated(const BatchSettings& settings) {
  require(settings.rows >= 1 && settings.rows <= AnyBatch::kMaxRows, "row count out of range");
  require(settings.time_limit <= EpisodeClock::kMaxSteps, "time limit out of range");
  require(settings.threads >= 1, "thread count out of range");
  return settings;
}

}  // namespace

AnyBatch::AnyBatch(GameTraits traits, const BatchSettings& settings)
    : traits_(std::move(traits)),
      settings_(validated(settings)),
      writing_(kWorkPerByte *
               static_cast<double>(total_bytes(traits_.observation) + total_bytes(traits_.info))),
      restarted_(settings.rows) {
  require(std::max(traits_.observation.size(), traits_.info.size()) <= kMaxFields,
          "too many fields");
}

size_t AnyBatch::threads_for(double work) const {
  return std::clamp<size_t>(static_cast<size_t>(work / kWorkPerThread), 1, settings_.threads);
}

template <class Task>
void AnyBatch::for_each_chunk(size_t threads, double worst_row_work, Task task) {
  const size_t share = threads == 1 ? rows() : divide_up(rows(), threads * kChunksPerThread);
  const size_t wanted = std::min(share, units_per_check(worst_row_work));
  if (wanted >= rows()) return task(Range{0, rows()});
  const size_t size = divide_up(wanted, traits_.row_alignment) * traits_.row_alignment;
  parallel_for(divide_up(rows(), size), threads, [&](size_t chunk) {
    task(Range{chunk * size, std::min(rows(), (chunk + 1) * size)});
  });
}

// An interruptible call needs a backup, which one that is probably short takes only if it is cheap.
template <class Change>
void AnyBatch::all_or_nothing(double usual_work, double worst_work, Change change) {
  const double backup_work = kBackupWorkPerByte * static_cast<double>(rows() * traits_.row_bytes);
  const double longest = backup_work < usual_work / 20 ? kAlwaysShort : kAlwaysLong;
  if (worst_work <= longest) return change(false);
  back_up();
  try {
    change(true);
  } catch (...) {
    roll_back();
    throw;
  }
}

void AnyBatch::reset(const ResetRequest& request, const Arrays& observation, const Arrays& info) {
  if (!request.placement.empty()) check_placement(request.placement);
  all_or_nothing(reset_work(), reset_work(), [&](bool interruptible) {
    for_each_chunk(threads_for(reset_work()), traits_.cost.reset + writing_, [&](Range chunk) {
      if (interruptible) check_interrupt();
      reset_rows(chunk, request);
      observe_range(chunk, observation);
      inform_range(chunk, request.mask, info);
    });
  });
}

void AnyBatch::step(const Integers& actions, size_t steps, const Sinks<float>& sinks) {
  const double row_work = traits_.cost.step + (sinks.observation != nullptr ? writing_ : 0);
  const double worst_row_work = row_work + traits_.cost.reset;
  const auto row_steps = static_cast<double>(rows() * steps);
  const auto run = [&](size_t threads) {
    const void* checked = checked_copy(actions, steps, threads);
    all_or_nothing(row_steps * row_work, row_steps * worst_row_work, [&](bool interruptible) {
      for_each_chunk(threads, worst_row_work, [&](Range chunk) {
        if (!interruptible) return step_rows(chunk, {0, steps}, checked, sinks);
        // Counted for all rows: the first chunk to reach a step faults in pages that they share.
        const size_t stride = units_per_check(static_cast<double>(rows()) * worst_row_work);
        for (size_t first = 0; first < steps; first += stride) {
          check_interrupt();
          step_rows(chunk, {first, std::min(steps, first + stride)}, checked, sinks);
        }
      });
    });
  };

  const double work = row_steps * row_work;
  const size_t threads = threads_for(work);
  if (threads == 1 || !settings_.automatic_threads) return run(threads);
  const bool share = governor_.should_share(work);
  const auto start = std::chrono::steady_clock::now();
  run(share ? threads : 1);
  const std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
  share ? governor_.record_shared(work, elapsed.count())
        : governor_.record_solo(work, elapsed.count());
}

void AnyBatch::step_single(const Integers& actions, const Sinks<double>& sinks) {
  step_first_row(checked_copy(actions, 1, 1), sinks);
}

void AnyBatch::observe(const Arrays& observation) {
  const double work = static_cast<double>(rows()) * writing_;
  for_each_chunk(threads_for(work), writing_, [&](Range chunk) {
    if (work > kAlwaysShort) check_interrupt();
    observe_range(chunk, observation);
  });
}

void AnyBatch::load(std::span<const int64_t> rows, std::span<const uint32_t> first, size_t stride) {
  const double row_work = kLoadWorkPerWord * static_cast<double>(first.size());
  const double work = static_cast<double>(rows.size()) * row_work;
  all_or_nothing(work, work, [&](bool interruptible) {
    const size_t per_check = units_per_check(row_work);
    for (size_t index = 0; index < rows.size(); ++index) {
      if (interruptible && index % per_check == 0) check_interrupt();
      load_row(static_cast<size_t>(rows[index]), {first.data() + index * stride, first.size()});
    }
  });
}

void AnyBatch::expert_actions(int64_t* actions) {
  prepare_expert();
  const double row_work = kExpertWork * traits_.cost.step;
  for_each_chunk(threads_for(static_cast<double>(rows()) * row_work), row_work, [&](Range chunk) {
    check_interrupt();
    expert_rows(chunk, actions);
  });
}

const void* AnyBatch::checked_copy(const Integers& actions, size_t steps, size_t threads) {
  const size_t count = steps * rows() * traits_.agents;
  const size_t words = traits_.takes_any_action ? count : divide_up(count, sizeof(int64_t));
  // One long rollout should not keep its copy for good.
  if (actions_.size() < words || actions_.size() > words + kMostSpareActionWords) {
    actions_ = std::vector<int64_t>(words);
  }
  std::atomic<bool> valid{true};
  const auto copy = [&](size_t begin, size_t end) {
    if (traits_.takes_any_action) return copy_all(actions, begin, end, actions_.data());
    auto* bytes = reinterpret_cast<uint8_t*>(actions_.data());
    if (!copy_if_below(actions, begin, end, traits_.actions, bytes)) valid = false;
  };
  if (threads == 1 || static_cast<double>(count * actions.item_bytes) * kWorkPerByte < 5e3) {
    copy(0, count);
  } else {
    parallel_for(threads, threads,
                 [&](size_t part) { copy(part * count / threads, (part + 1) * count / threads); });
  }
  if (!valid) refuse(actions, steps);
  return actions_.data();
}

void AnyBatch::refuse(const Integers& actions, size_t steps) const {
  const size_t per_step = rows() * traits_.agents;
  const auto allowed = [&](int64_t action) { return action >= 0 && action < traits_.actions; };
  size_t index = 0;
  while (index + 1 < steps * per_step && allowed(actions[index])) ++index;
  std::string message = "action " + std::to_string(actions[index]);
  if (traits_.multi_agent) message += " of agent " + std::to_string(index % traits_.agents);
  message += " in row " + std::to_string(index % per_step / traits_.agents);
  if (steps > 1) message += " at step " + std::to_string(index / per_step);
  throw std::invalid_argument(message + " is out of range: actions are 0 to " +
                              std::to_string(traits_.actions - 1));
}

}  // namespace gridrush
