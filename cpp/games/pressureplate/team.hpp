// The agents' cells and turns, packed into words that stay in registers throughout a step. Arrays
// would make each move wait for the store of the one before.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "engine/rng.hpp"
#include "engine/simd.hpp"
#include "games/pressureplate/level.hpp"

namespace gridrush::pressureplate {

template <class Visit>
auto with_team_size(size_t agents, Visit visit) {
  return with_constant<4, 5, 6>(agents, visit);
}

template <class Count>
inline constexpr size_t kMostAgents = kMaxAgents;
template <size_t kValue>
inline constexpr size_t kMostAgents<Constant<kValue>> = kValue;

// The agents who have yet to move, four bits each.
class Turns {
 public:
  // Removes one of the first `waiting` agents, each as likely as the next.
  size_t draw(size_t waiting, Rng& rng) {
    const uint32_t shift = waiting > 1 ? 4 * rng.below(static_cast<uint32_t>(waiting)) : 0;
    const size_t agent = agents_ >> shift & 15;
    agents_ ^= (agents_ ^ agents_ >> 4) & ~uint64_t{0} << shift;
    return agent;
  }

 private:
  uint64_t agents_ = 0xFEDCBA9876543210;
};

// The cells of up to kAgents agents, four to a word.
template <size_t kAgents>
class Crowd {
 public:
  explicit Crowd(const State& state) { std::memcpy(&words_, &state.cells, sizeof words_); }
  void store(State& state) const { std::memcpy(&state.cells, &words_, sizeof words_); }

  // A lane that differs from the cell carries into its top bit, which no cell uses.
  bool holds(Cell cell) const {
    uint64_t differs = ~uint64_t{0};
    for (const uint64_t word : words_) differs &= (word ^ cell * kLanes) + 0x7FFF * kLanes;
    return (~differs & 0x8000 * kLanes) != 0;
  }

  void move_if(bool condition, size_t agent, Cell from, Cell to) {
    const uint64_t change = static_cast<uint64_t>(from ^ to) << agent % 4 * 16;
    for (size_t word = 0; word < words_.size(); ++word) {
      const bool is_here = words_.size() == 1 || word == agent / 4;
      words_[word] ^= change & (0 - uint64_t{is_here}) & (0 - uint64_t{condition});
    }
  }

 private:
  static_assert(kMaxCells <= 0x8000 && std::endian::native == std::endian::little);
  static constexpr uint64_t kLanes = 0x0001'0001'0001'0001;

  std::array<uint64_t, (kAgents + 3) / 4> words_;
};

}  // namespace gridrush::pressureplate
