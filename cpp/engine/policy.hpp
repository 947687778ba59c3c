#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/rng.hpp"
#include "engine/simd.hpp"

namespace gridrush {

// How the core chooses actions. With chance `epsilon`, a row takes a random move instead.
class Policy {
 public:
  enum class Kind { given, random, expert, table };

  Policy(Kind kind, double epsilon);
  // `chances` is [states, actions], and each row adds up to 1.
  Policy(std::span<const double> chances, uint32_t actions, double epsilon);

  Kind kind() const { return kind_; }
  size_t table_size() const { return table_.size(); }
  // A row explores if 31 random bits are less than this.
  uint32_t exploration() const { return exploration_; }

  // Walker's alias method, which needs one lookup whatever the chances: the draw picks a column,
  // and what is left of it picks between that column's action and its alias.
  template <uint32_t kActions>
  uint32_t draw(uint32_t state, Rng& rng) const {
    const uint32_t bits = rng.next() >> kAliasBits;
    const uint32_t column = bits * kActions >> kShareBits;
    const uint32_t entry = lookup(table_, state * kActions + column);
    return select((bits * kActions & (kWhole - 1)) < entry >> kAliasBits, column, entry & 15);
  }

 private:
  static constexpr uint32_t kAliasBits = 4;
  static constexpr uint32_t kShareBits = 32 - kAliasBits;
  static constexpr uint32_t kWhole = 1 << kShareBits;

  Kind kind_;
  uint32_t exploration_;
  std::vector<uint32_t> table_;  // A column's own share, above its alias.
};

}  // namespace gridrush
