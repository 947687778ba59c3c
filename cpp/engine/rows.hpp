#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/game.hpp"
#include "engine/simd.hpp"

namespace gridrush {

// An episode's step count and its two flags, in one word.
struct EpisodeClock {
  static constexpr uint32_t kMaxSteps = (1U << 30) - 1;
  static constexpr uint32_t kNoLimit = kMaxSteps + 1;
  static constexpr uint32_t kTerminated = 1;
  static constexpr uint32_t kTruncated = 2;

  uint32_t word = 0;

  static EpisodeClock of(uint32_t steps, uint32_t flags) { return {steps | flags << 30}; }
  uint32_t steps() const { return word & kMaxSteps; }
  uint32_t flags() const { return word >> 30; }

  void tick(bool terminated, bool truncated, uint32_t limit) {
    const uint32_t count = std::min(steps() + 1, kMaxSteps);
    const bool out_of_time = static_cast<int32_t>(count) >= static_cast<int32_t>(limit);
    *this = of(count, (terminated ? kTerminated : 0) | (truncated ? kTruncated : 0) |
                          (out_of_time ? kTruncated : 0));
  }
};

// Everything that differs between the environments of a batch.
template <Game G>
struct Row {
  typename G::State state{};
  Rng rng;
  EpisodeClock clock;
};

// Rows side by side. A block is a run of at most kBlockRows rows, small enough to stay in the
// first-level cache while a step makes several passes over it.
template <Game G>
class Rows {
 public:
  static constexpr size_t kBlockRows = 64;
  static constexpr size_t kAlignment = 1;

  class Block {
   public:
    explicit Block(Row<G>* rows) : rows_(rows) {}
    const Row<G>& get(size_t index) const { return rows_[index]; }

    template <class Change>
    void change_if(bool condition, size_t index, Change change) const {
      if (condition) change(rows_[index]);
    }

   private:
    Row<G>* rows_;
  };

  explicit Rows(size_t count) : rows_(count) {}
  Block block(size_t first) { return Block(&rows_[first]); }

 private:
  std::vector<Row<G>> rows_;
};

// The same interface with each word of a row in a column of its own, and with a blend in place of
// the branch, which is what lets the compiler put eight rows in a register.
template <Game G>
  requires Lanewise<G>
class Rows<G> {
  static constexpr size_t kWords = sizeof(Row<G>) / sizeof(uint32_t);
  using Words = std::array<uint32_t, kWords>;

 public:
  static constexpr size_t kBlockRows = 256;
  // A block may not straddle a multiple of this.
  static constexpr size_t kAlignment = kBlockRows;

  class Block {
   public:
    explicit Block(uint32_t* words) : words_(words) {}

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

   private:
    uint32_t& at(size_t word, size_t index) const { return words_[word * kBlockRows + index]; }

    template <class Visit>
    static void for_each_word(Visit visit) {
      [&]<size_t... Word>(std::index_sequence<Word...>) {
        (visit(Word), ...);
      }(std::make_index_sequence<kWords>{});
    }

    uint32_t* words_;
  };

  explicit Rows(size_t count) : columns_((count + kBlockRows - 1) / kBlockRows) {}
  Block block(size_t first) {
    return Block(&columns_[first / kBlockRows].words[first % kBlockRows]);
  }

 private:
  struct alignas(64) Columns {
    std::array<uint32_t, kWords * kBlockRows> words{};
  };

  std::vector<Columns> columns_;
};

}  // namespace gridrush
