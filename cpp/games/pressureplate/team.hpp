// The agents' cells and turns, packed so that they stay in registers throughout a step. Arrays
// would make each move wait for the store of the one before.
#pragma once

#include <algorithm>
#include <array>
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

#ifdef __GNUC__
using Lanes [[gnu::vector_size(16)]] = Cell;
using Halves [[gnu::vector_size(16)]] = uint64_t;

// A window on this picks one lane.
inline constexpr auto kOneLane = [] {
  std::array<Cell, 2 * kMaxAgents> lanes{};
  lanes[kMaxAgents] = 0xFFFF;
  return lanes;
}();

// The cells of up to kAgents agents, eight to a vector.
template <size_t kAgents>
class Crowd {
 public:
  explicit Crowd(const State& state) { std::memcpy(&parts_, &state.cells, sizeof parts_); }
  void store(State& state) const { std::memcpy(&state.cells, &parts_, sizeof parts_); }

  void move_if_free(size_t agent, Cell to) {
    Halves taken = {};
    for (const Lanes part : parts_) taken |= reinterpret_cast<Halves>(part == to);
    taken |= Halves{taken[1], taken[0]};
    const auto is_free = reinterpret_cast<Lanes>(taken == 0);
    for (size_t part = 0; part < kParts; ++part) {
      Lanes is_mover;
      std::memcpy(&is_mover, &kOneLane[kMaxAgents + 8 * part - agent], sizeof is_mover);
      parts_[part] ^= (parts_[part] ^ to) & is_mover & is_free;
    }
  }

 private:
  static constexpr size_t kParts = (kAgents + 7) / 8;

  std::array<Lanes, kParts> parts_;
};
#else
template <size_t kAgents>
class Crowd {
 public:
  explicit Crowd(const State& state) : cells_(state.cells) {}
  void store(State& state) const { state.cells = cells_; }

  void move_if_free(size_t agent, Cell to) {
    if (std::ranges::count(cells_, to) == 0) cells_[agent] = to;
  }

 private:
  std::array<Cell, kMaxAgents> cells_;
};
#endif

}  // namespace gridrush::pressureplate
