// A game's rows, and the two ways in which they lie in memory.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "engine/bytes.hpp"
#include "engine/game.hpp"
#include "engine/rows.hpp"
#include "engine/simd.hpp"

namespace gridrush {

// An episode's step count and its two flags, in one word.
struct EpisodeClock {
  static constexpr uint32_t kMaxSteps = (1U << 30) - 1;
  static constexpr uint32_t kTerminated = 1;
  static constexpr uint32_t kTruncated = 2;

  uint32_t word = 0;

  static EpisodeClock of(uint32_t steps, uint32_t flags) { return {steps << 2 | flags}; }
  uint32_t steps() const { return word >> 2; }
  uint32_t flags() const { return word & 3; }

  // The last word within a time limit. For a limit of 0 that is the last word of all.
  static uint32_t deadline(uint32_t time_limit) { return of(time_limit, 0).word - 1; }

  // Counts a step of an unfinished episode, and returns the flags. Without a limit the count wraps.
  uint32_t tick(bool terminated, bool truncated, uint32_t deadline) {
    word += of(1, 0).word;
    const uint32_t ending =
        (terminated ? kTerminated : 0) | (either(truncated, word > deadline) ? kTruncated : 0);
    word |= ending;
    return ending;
  }
};

// A row's status after a step is its flags, plus kWasOver if it had finished before.
inline constexpr uint32_t kFinished = EpisodeClock::kTerminated | EpisodeClock::kTruncated;
inline constexpr uint32_t kWasOver = 4;

// Everything that differs between the environments of a batch.
template <Game G>
struct Row {
  Rng rng;  // First, so that the compiler drops its stores in a game that never draws.
  typename G::State state{};
  EpisodeClock clock;
};

// A block is a run of at most kMaxRows rows, few enough to stay in the first-level cache while a
// step makes its passes. In this kind the rows lie side by side.
template <Game G>
class RowBlock {
 public:
  static constexpr size_t kMaxRows = 64;
  static constexpr bool kBlends = false;

  explicit RowBlock(Row<G>* rows) : rows_(rows) {}
  const Row<G>& get(size_t index) const { return rows_[index]; }

  template <class Change>
  void change_if(bool condition, size_t index, Change change) const {
    if (condition) change(rows_[index]);
  }

  template <class Change>
  void change_where(const uint8_t* mask, size_t count, Change change) const {
    if (count == 1) return change_if(*mask != 0, 0, [&](Row<G>& row) { change(0, row); });
    for_each_marked({mask, count}, [&](size_t index) { change(index, rows_[index]); });
  }

 private:
  Row<G>* rows_;
};

// In this kind each word of a row has a column of its own, and a blend takes the place of the
// branch, which is what lets the compiler put eight rows in a register.
template <Game G>
class ColumnBlock {
 public:
  static constexpr size_t kMaxRows = 256;
  static constexpr bool kBlends = true;
  static constexpr size_t kWords = sizeof(Row<G>) / sizeof(uint32_t);

  ColumnBlock(uint32_t* words, size_t stride) : words_(words), stride_(stride) {}

  Row<G> get(size_t index) const {
    Words words;
    for_each_word([&](size_t word) { words[word] = at(word, index); });
    return std::bit_cast<Row<G>>(words);
  }

  template <class Change>
  void change_if(bool condition, size_t index, Change change) const {
    Row<G> row = get(index);
    const auto before = std::bit_cast<Words>(row);
    change(row);
    const auto after = std::bit_cast<Words>(row);
    for_each_word(
        [&](size_t word) { at(word, index) = select(condition, after[word], before[word]); });
  }

  template <class Change>
  void change_where(const uint8_t* mask, size_t count, Change change) const {
    GRIDRUSH_INDEPENDENT
    for (size_t index = 0; index < count; ++index) {
      change_if(mask[index] != 0, index, [&](Row<G>& row) { change(index, row); });
    }
  }

 private:
  using Words = std::array<uint32_t, kWords>;

  uint32_t& at(size_t word, size_t index) const { return words_[word * stride_ + index]; }

  template <class Visit>
  static void for_each_word(Visit visit) {
    [&]<size_t... Word>(std::index_sequence<Word...>) {
      (visit(Word), ...);
    }(std::make_index_sequence<kWords>{});
  }

  uint32_t* words_;
  size_t stride_;
};

template <Game G>
using Block = std::conditional_t<Lanewise<G>, ColumnBlock<G>, RowBlock<G>>;

template <Game G>
Block<G> block_at(Rows& rows, size_t first) {
  if constexpr (Lanewise<G>) {
    return {rows.as<uint32_t>() + first, rows.capacity()};
  } else {
    return RowBlock<G>(rows.as<Row<G>>() + first);
  }
}

// A count of rows known to be one, for which the loops over a block compile to straight code.
using One = Constant<1>;

// A function of its own for each pass over a block gets the registers to itself.
template <class Count, class Pass>
void pass(Pass run) {
  if constexpr (std::is_same_v<Count, One>) {
    run();
  } else {
    dispatch(run);
  }
}

}  // namespace gridrush
