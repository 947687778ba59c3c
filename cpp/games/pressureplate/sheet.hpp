#pragma once

#include <cstddef>
#include <cstdint>

#include "games/pressureplate/level.hpp"

namespace gridrush::pressureplate {

// One level's part of the atlas: for each cell, a record of all that a step looks up about it.
// A pool of levels does not fit in the cache, and with a table for each of these it would cost
// three misses an agent instead of one.
template <class Word>
class BasicSheet {
 public:
  static size_t record_words(size_t agents, size_t view_bytes) {
    return kRewards + agents + view_bytes / sizeof(Word);
  }

  BasicSheet(Word* words, size_t record_words) : words_(words), record_words_(record_words) {}

  // As in the level, but kWall wherever no agent can be.
  Word& barrier(Cell cell) const { return record(cell)[kBarrier]; }
  // The door whose plate this is, or kGoalBit.
  Word& target(Cell cell) const { return record(cell)[kTarget]; }
  Word& position(Cell cell) const { return record(cell)[kPosition]; }  // x + 256 * y.
  Word& doors_in_sight(Cell cell) const { return record(cell)[kDoorsInSight]; }
  // An index into the atlas's list of rewards.
  Word& reward(Cell cell, size_t agent) const { return record(cell)[kRewards + agent]; }
  Word* view(Cell cell, size_t agents) const { return record(cell) + kRewards + agents; }

  void prefetch([[maybe_unused]] Cell cell) const {
#ifdef __GNUC__
    __builtin_prefetch(record(cell));
#endif
  }

 private:
  enum : uint8_t { kBarrier, kTarget, kPosition, kDoorsInSight, kRewards };

  Word* record(Cell cell) const { return words_ + cell * record_words_; }

  Word* words_;
  size_t record_words_;
};

using Sheet = BasicSheet<const uint16_t>;
using BlankSheet = BasicSheet<uint16_t>;

inline constexpr Doors kGoalBit = kWall;

}  // namespace gridrush::pressureplate
