#include "engine/functional.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "engine/actions.hpp"
#include "engine/blocks.hpp"
#include "engine/snapshot.hpp"

namespace gridrush {
namespace {

constexpr size_t kBlockRows = 128;

bool is_wide(const Field& field) {
  return field.dtype == Dtype::int64 || field.dtype == Dtype::float64;
}

}  // namespace

// Hands out one block's share of each buffer in turn.
class Functional::Cursor {
 public:
  Cursor(Buffers buffers, size_t rows, size_t first) : left_(buffers), rows_(rows), first_(first) {}

  template <class T>
  T* next(size_t items) {
    require(!left_.empty() && left_[0].size() == rows_ * items * sizeof(T),
            "an array has the wrong size or type for this game");
    T* const all = reinterpret_cast<T*>(left_[0].data());
    left_ = left_.subspan(1);
    return all + first_ * items;
  }

  size_t first() const { return first_; }

 private:
  Buffers left_;
  size_t rows_;
  size_t first_;
};

// Each thread keeps one, because a small call takes less time than an allocation.
struct Functional::Scratch {
  std::optional<uint64_t> fingerprint;
  size_t row_bytes = 0;
  Rows rows{0, 0};
  std::array<uint64_t, kBlockRows> seeds;
  std::array<int64_t, kBlockRows * kMaxAgents> actions;
  std::array<float, kBlockRows * kMaxAgents> rewards;
  std::array<std::array<uint8_t, kBlockRows>, 3> flags;
  std::array<std::vector<std::byte>, kMaxFields> wide;
};

Functional::Functional(std::shared_ptr<const AnyKernel> kernel, uint32_t time_limit,
                       uint64_t fingerprint)
    : kernel_(std::move(kernel)), time_limit_(time_limit), fingerprint_(fingerprint) {
  require(time_limit <= EpisodeClock::kMaxSteps, "time limit out of range");
  uint64_t bits = fingerprint;
  for (const char letter : std::string_view(GRIDRUSH_VERSION)) bits = scramble(bits + letter);
  for (uint32_t& word : key_) word = static_cast<uint32_t>(bits = scramble(bits));
}

size_t Functional::record_words() const { return snapshot::Format(*kernel_, 0).words(); }

void Functional::run(Call call, std::optional<Part> part, Buffers inputs, Buffers outputs) const {
  thread_local const auto kept = std::make_unique<Scratch>();
  Scratch& scratch = *kept;
  // Another game's bytes would show in a row's padding, and make equal states differ.
  const size_t bytes = kernel_->traits().row_bytes;
  if (scratch.fingerprint != fingerprint_ || scratch.row_bytes != bytes) {
    scratch.rows = kernel_->make_rows(kBlockRows);
    scratch.fingerprint = fingerprint_;
    scratch.row_bytes = bytes;
  }
  if (part == Part::expert) kernel_->prepare_expert();

  require(!inputs.empty(), "a call needs an input");
  const size_t words = call == Call::reset  ? 2
                       : call == Call::load ? record_words()
                                            : state_words();
  const size_t rows = inputs[0].size() / (words * sizeof(uint32_t));
  for (size_t first = 0; first < rows; first += kBlockRows) {
    const size_t count = std::min(kBlockRows, rows - first);
    Cursor in(inputs, rows, first);
    Cursor out(outputs, rows, first);
    bring_in(call, scratch, count, in);
    const bool gives_state = call == Call::reset || call == Call::step || call == Call::load;
    uint32_t* const states = gives_state ? out.next<uint32_t>(state_words()) : nullptr;
    if (call == Call::step || call == Call::outcome) step(call, scratch, count, in, out);
    if (gives_state) kernel_->pack(scratch.rows, count, key_, states);
    if (call == Call::save) {
      const snapshot::Format format(*kernel_, fingerprint_);
      auto* const records = out.next<uint32_t>(format.words());
      for (size_t row = 0; row < count; ++row) {
        format.save(scratch.rows, row, records + row * format.words());
      }
    }
    if (part) write(*part, scratch, count, out);
  }
}

void Functional::bring_in(Call call, Scratch& scratch, size_t count, Cursor& inputs) const {
  if (call == Call::reset) {
    const auto* const halves = inputs.next<uint32_t>(2);
    for (size_t row = 0; row < count; ++row) {
      scratch.seeds[row] = uint64_t{halves[2 * row]} << 32 | halves[2 * row + 1];
    }
    kernel_->reset(scratch.rows, {0, count}, {.seeds = scratch.seeds.data()});
  } else if (call == Call::load) {
    const snapshot::Format format(*kernel_, fingerprint_);
    const auto* const records = inputs.next<uint32_t>(format.words());
    for (size_t row = 0; row < count; ++row) {
      format.check_and_load(scratch.rows, row, {records + row * format.words(), format.words()},
                            inputs.first() + row);
    }
  } else {
    require(kernel_->unpack(scratch.rows, count, key_, inputs.next<uint32_t>(state_words())),
            "this state was not made by reset, step or from_snapshot of this game and its options");
  }
}

void Functional::step(Call call, Scratch& scratch, size_t count, Cursor& inputs,
                      Cursor& outputs) const {
  const Traits& traits = kernel_->traits();
  const size_t moves = count * traits.agents();
  const auto* const given = inputs.next<int32_t>(traits.agents());
  const Integers actions = {given, sizeof(int32_t), true};
  if (traits.takes_any_action) {
    copy_all(actions, 0, moves, scratch.actions.data());
  } else if (!copy_if_below(actions, 0, moves, traits.actions,
                            reinterpret_cast<uint8_t*>(scratch.actions.data()))) {
    const int32_t wrong = std::ranges::max(
        std::span(given, moves), {}, [](int32_t move) { return static_cast<uint32_t>(move); });
    throw std::invalid_argument("action " + std::to_string(wrong) +
                                " is out of range: actions are 0 to " +
                                std::to_string(traits.actions - 1));
  }
  auto& [terminations, truncations, restarted] = scratch.flags;
  Sinks<float> sinks = {scratch.rewards.data(), terminations.data(), truncations.data()};
  if (call == Call::step) {
    sinks = {outputs.next<float>(traits.rewards()), outputs.next<uint8_t>(1),
             outputs.next<uint8_t>(1)};
  }
  const Autoreset mode = call == Call::step ? Autoreset::same_step : Autoreset::disabled;
  kernel_->step(scratch.rows, {0, count}, {0, 1},
                {time_limit_, mode, count, scratch.actions.data(), sinks, restarted.data()});
}

// Fields of 64 bits are written aside and then narrowed.
void Functional::write(Part part, Scratch& scratch, size_t count, Cursor& outputs) const {
  const Fields& fields = kernel_->traits()[part];
  Arrays arrays;
  Arrays targets;
  for (size_t slot = 0; slot < fields.size(); ++slot) {
    const size_t bytes = fields[slot].bytes();
    arrays[slot] = targets[slot] =
        outputs.next<std::byte>(is_wide(fields[slot]) ? bytes / 2 : bytes);
    if (!is_wide(fields[slot])) continue;
    if (scratch.wide[slot].size() < count * bytes) scratch.wide[slot].resize(count * bytes);
    arrays[slot] = scratch.wide[slot].data();
  }
  kernel_->write(part, scratch.rows, {0, count}, arrays, nullptr);
  for (size_t slot = 0; slot < fields.size(); ++slot) {
    const auto narrow = [&]<class Wide, class Narrow>() {
      const auto* const from = static_cast<const Wide*>(arrays[slot]);
      std::transform(from, from + count * fields[slot].items(), static_cast<Narrow*>(targets[slot]),
                     [](Wide value) { return static_cast<Narrow>(value); });
    };
    if (fields[slot].dtype == Dtype::int64) narrow.operator()<int64_t, int32_t>();
    if (fields[slot].dtype == Dtype::float64) narrow.operator()<double, float>();
  }
}

}  // namespace gridrush
