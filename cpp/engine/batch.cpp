#include "engine/batch.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <string>
#include <utility>

#include "engine/blocks.hpp"
#include "engine/snapshot.hpp"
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
constexpr size_t kScratchRows = 128;
constexpr size_t kMostSpareActionWords = 1 << 20;

size_t divide_up(size_t value, size_t divisor) { return (value + divisor - 1) / divisor; }

// How many units of the given work fit between two checks for an interrupt.
size_t units_per_check(double unit_work) {
  return static_cast<size_t>(kWorkBetweenInterruptChecks / unit_work) + 1;
}

BatchSettings validated(const BatchSettings& settings) {
  require(settings.rows >= 1 && settings.rows <= Batch::kMaxRows, "row count out of range");
  require(settings.time_limit <= EpisodeClock::kMaxSteps, "time limit out of range");
  require(settings.threads >= 1, "thread count out of range");
  return settings;
}

}  // namespace

Batch::Batch(std::shared_ptr<const AnyKernel> kernel, const BatchSettings& settings)
    : kernel_(std::move(kernel)),
      settings_(validated(settings)),
      writing_(work_of(Part::observation) + work_of(Part::info)),
      memory_{kernel_->make_rows(rows()), std::vector<Rng>(rows()),
              Totals(settings.totals ? rows() : 0, traits().reward_shape)},
      finals_(kernel_->make_rows(settings.autoreset == Autoreset::same_step ? rows() : 0)),
      restarted_(rows()) {}

size_t Batch::threads_for(double work) const {
  return std::clamp<size_t>(static_cast<size_t>(work / kWorkPerThread), 1, settings_.threads);
}

double Batch::work_of(Part part) const {
  return kWorkPerByte * static_cast<double>(traits()[part].bytes()) +
         (part == Part::expert ? kExpertWork * traits().effort.step : 0);
}

template <class Task>
void Batch::for_each_chunk(size_t count, size_t threads, double worst_row_work, Task task) const {
  const size_t share = threads == 1 ? count : divide_up(count, threads * kChunksPerThread);
  const size_t wanted = std::min(share, units_per_check(worst_row_work));
  if (wanted >= count) return task(Range{0, count});
  const size_t size = divide_up(wanted, traits().row_alignment) * traits().row_alignment;
  parallel_for(divide_up(count, size), threads, [&](size_t chunk) {
    task(Range{chunk * size, std::min(count, (chunk + 1) * size)});
  });
}

// An interruptible call needs a backup, which one that is probably short takes only if it is cheap.
template <class Change>
void Batch::all_or_nothing(double usual_work, double worst_work, Change change) {
  const double backup_work = kBackupWorkPerByte * static_cast<double>(rows() * traits().row_bytes);
  const double longest = backup_work < usual_work / 20 ? kAlwaysShort : kAlwaysLong;
  if (worst_work <= longest) return change(false);
  Memory& backup = *(backup_ = memory_);
  try {
    change(true);
  } catch (...) {
    std::swap(memory_, backup);
    throw;
  }
}

void Batch::reset(const ResetRequest& request, const Arrays& observation, const Arrays* info) {
  const auto is_in = [](const uint8_t* mask, size_t row) {
    return mask == nullptr || mask[row] != 0;
  };
  if (!request.first_placement.empty()) {
    if (request.placement_stride == 0) kernel_->check_placement(request.first_placement);
    for (size_t row = 0; row < rows() && request.placement_stride != 0; ++row) {
      if (is_in(request.mask, row)) kernel_->check_placement(request.placement(row));
    }
  }
  const double now = settings_.totals ? Totals::now() : 0;
  const double work = reset_work();
  all_or_nothing(work, work, [&](bool interruptible) {
    for_each_chunk(rows(), threads_for(work), traits().effort.reset + writing_, [&](Range chunk) {
      if (interruptible) check_interrupt();
      kernel_->reset(memory_.rows, chunk, request);
      kernel_->write(Part::observation, memory_.rows, chunk, observation, nullptr);
      if (info != nullptr) kernel_->write(Part::info, memory_.rows, chunk, *info, request.mask);
      if (request.seeds == nullptr && !settings_.totals) return;
      for (size_t row = chunk.begin; row < chunk.end; ++row) {
        if (!is_in(request.mask, row)) continue;
        if (settings_.totals) memory_.totals.begin(row, now);
        if (request.seeds != nullptr && is_in(request.seed_mask, row)) {
          seed_stream(row, request.seeds[row]);
        }
      }
    });
  });
}

void Batch::step(const Integers* actions, size_t steps, const Sinks<float>& sinks,
                 const Policy* policy) {
  const Policy::Kind kind = policy != nullptr ? policy->kind() : Policy::Kind::given;
  require((actions != nullptr) == (kind == Policy::Kind::given), "give actions or a policy");
  require(kind != Policy::Kind::table ||
              (traits().states > 0 && policy->table_size() == traits().states * traits().actions),
          "the table is not of this game");
  if (kind == Policy::Kind::expert) kernel_->prepare_expert();

  const double row_work = traits().effort.step + (sinks.observation != nullptr ? writing_ : 0) +
                          (kind == Policy::Kind::expert ? work_of(Part::expert) : 0);
  const double worst_row_work = row_work + traits().effort.reset;
  const auto row_steps = static_cast<double>(rows() * steps);
  const auto run = [&](size_t threads) {
    const Plan<float> plan = {
        .time_limit = settings_.time_limit,
        .autoreset = settings_.autoreset,
        .width = rows(),
        .actions = actions != nullptr ? checked_copy(*actions, steps, threads) : nullptr,
        .sinks = sinks,
        .restarted = restarted_.data(),
        .finals = finals_.capacity() > 0 && steps == 1 && policy == nullptr ? &finals_ : nullptr,
        .totals = settings_.totals ? &memory_.totals : nullptr,
        .policy = policy,
        .streams = memory_.streams.data()};
    all_or_nothing(row_steps * row_work, row_steps * worst_row_work, [&](bool interruptible) {
      for_each_chunk(rows(), threads, worst_row_work, [&](Range chunk) {
        if (!interruptible) return kernel_->step(memory_.rows, chunk, {0, steps}, plan);
        // Counted for all rows: the first chunk to reach a step faults in pages that they share.
        const size_t stride = units_per_check(static_cast<double>(rows()) * worst_row_work);
        for (size_t first = 0; first < steps; first += stride) {
          check_interrupt();
          kernel_->step(memory_.rows, chunk, {first, std::min(steps, first + stride)}, plan);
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

void Batch::step_single(const Integers& actions, const Sinks<double>& sinks) {
  kernel_->step_single(memory_.rows, {settings_.time_limit, settings_.autoreset, 1,
                                      checked_copy(actions, 1, 1), sinks, restarted_.data()});
}

void Batch::write(Part part, const Arrays& arrays) {
  if (part == Part::expert) kernel_->prepare_expert();
  const double work = static_cast<double>(rows()) * work_of(part);
  for_each_chunk(rows(), threads_for(work), work_of(part), [&](Range chunk) {
    if (work > kWorkBetweenInterruptChecks) check_interrupt();
    kernel_->write(part, memory_.rows, chunk, arrays, nullptr);
  });
}

void Batch::observe_final(size_t row, const Arrays& observation) {
  kernel_->observe_one(finals_, row, observation);
}

void Batch::inform_final(const Arrays& info) {
  kernel_->write(Part::info, finals_, {0, rows()}, info, restarted_.data());
}

void Batch::save(std::span<const int64_t> rows, uint32_t* records) {
  const snapshot::Format format(*kernel_, settings_.fingerprint);
  const size_t per_check = units_per_check(kLoadWorkPerWord * static_cast<double>(format.words()));
  for (size_t index = 0; index < rows.size(); ++index) {
    if ((index + 1) % per_check == 0) check_interrupt();
    format.save(memory_.rows, static_cast<size_t>(rows[index]), records + index * format.words());
  }
}

void Batch::load(std::span<const int64_t> rows, std::span<const uint32_t> records, size_t width) {
  require(width > 0, "the snapshot is corrupt: its rows are empty");
  const size_t count = records.size() / width;
  if (count != 1 && count != rows.size()) {
    throw std::invalid_argument("the snapshot has " + std::to_string(count) +
                                " rows; it needs 1, or one for each of the " +
                                std::to_string(rows.size()) + " environments to set");
  }
  const snapshot::Format format(*kernel_, settings_.fingerprint);
  const double row_work = kLoadWorkPerWord * static_cast<double>(width);
  const size_t per_check = units_per_check(row_work);
  Rows scratch = kernel_->make_rows(1);
  for (size_t index = 0; index < count; ++index) {
    if ((index + 1) % per_check == 0) check_interrupt();
    format.check_and_load(scratch, 0, records.subspan(index * width, width), index);
  }
  const double work = static_cast<double>(rows.size()) * row_work;
  const double now = Totals::now();
  all_or_nothing(work, work, [&](bool interruptible) {
    for (size_t index = 0; index < rows.size(); ++index) {
      if (interruptible && index % per_check == 0) check_interrupt();
      const auto row = static_cast<size_t>(rows[index]);
      format.load(memory_.rows, row, records.subspan(count == 1 ? 0 : index * width, width));
      if (settings_.totals) memory_.totals.begin(row, now);
    }
  });
}

void Batch::read(std::span<const uint32_t> records, size_t width, Part part,
                 const Arrays& arrays) const {
  require(width > 0, "the snapshot is corrupt: its rows are empty");
  const snapshot::Format format(*kernel_, settings_.fingerprint);
  const size_t count = records.size() / width;
  const double row_work = kLoadWorkPerWord * static_cast<double>(width) + work_of(part);
  const size_t threads = threads_for(static_cast<double>(count) * row_work);
  for_each_chunk(count, threads, row_work, [&](Range chunk) {
    check_interrupt();
    Rows scratch = kernel_->make_rows(std::min(kScratchRows, chunk.end - chunk.begin));
    for (size_t first = chunk.begin; first < chunk.end; first += kScratchRows) {
      const size_t size = std::min(kScratchRows, chunk.end - first);
      for (size_t row = 0; row < size; ++row) {
        const size_t index = first + row;
        format.check_and_load(scratch, row, records.subspan(index * width, width), index);
      }
      kernel_->write(part, scratch, {0, size}, traits()[part].skip(arrays, first), nullptr);
    }
  });
}

void Batch::release() {
  backup_.reset();
  actions_ = std::vector<int64_t>();
}

const void* Batch::checked_copy(const Integers& actions, size_t steps, size_t threads) {
  const size_t count = steps * rows() * traits().agents();
  const size_t words = traits().takes_any_action ? count : divide_up(count, sizeof(int64_t));
  // One long rollout should not keep its copy for good.
  if (actions_.size() < words || actions_.size() > words + kMostSpareActionWords) {
    actions_ = std::vector<int64_t>(words);
  }
  std::atomic<bool> valid{true};
  const auto copy = [&](size_t begin, size_t end) {
    if (traits().takes_any_action) return copy_all(actions, begin, end, actions_.data());
    auto* bytes = reinterpret_cast<uint8_t*>(actions_.data());
    if (!copy_if_below(actions, begin, end, traits().actions, bytes)) valid = false;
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

void Batch::refuse(const Integers& actions, size_t steps) const {
  const size_t per_step = rows() * traits().agents();
  const auto allowed = [&](int64_t action) { return action >= 0 && action < traits().actions; };
  size_t index = 0;
  while (index + 1 < steps * per_step && allowed(actions[index])) ++index;
  std::string message = "action " + std::to_string(actions[index]);
  if (!traits().action_shape.empty())
    message += " of agent " + std::to_string(index % traits().agents());
  message += " in row " + std::to_string(index % per_step / traits().agents());
  if (steps > 1) message += " at step " + std::to_string(index / per_step);
  throw std::invalid_argument(message + " is out of range: actions are 0 to " +
                              std::to_string(traits().actions - 1));
}

}  // namespace gridrush
