// What the agents see: square windows for agents, plates, closed doors, the goal and walls, then
// their own x and y. The published variant has no wall window, and shows the start cells and every
// door whatever happens.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "engine/bytes.hpp"
#include "engine/simd.hpp"
#include "games/pressureplate/level.hpp"
#include "games/pressureplate/team.hpp"

namespace gridrush::pressureplate {

enum class Variant { documented, published };

// An observation is the view from the agent's cell, which never changes, with the other agents
// added and the open doors taken out. Views are kept as bits: as floats they would leave the cache
// on the built-in levels and take 350 MB on the largest.
class Sensor {
 public:
  static constexpr uint32_t kMaxRange = 32;

  Sensor(const Level& level, uint32_t range, Variant variant);

  size_t values() const { return window_values_ + 2; }  // Per agent.

  template <class T>
  void observe(const State& state, T* out) const {
    with_team_size(level_.agents(), [&](auto team) {
      // Four and five windows at the default range.
      with_constant<4 * 25, 5 * 25>(window_values_,
                                    [&](auto count) { write_views(state, team, count, out); });
    });
    if (variant_ == Variant::published) return;
    for (Doors open = state.open; open != 0; open &= open - 1) {
      for (size_t agent = 0; agent < level_.agents(); ++agent) {
        remove_door(std::countr_zero(open), level_[state.cells[agent]], out + agent * values());
      }
    }
  }

 private:
  enum Window : uint8_t { kAgents, kPlates, kDoors, kGoal, kWalls };

  // The cells that a door covers lie within these bounds.
  struct Box {
    int left = kMaxSide;
    int top = kMaxSide;
    int right = -1;
    int bottom = -1;
  };

  template <class T>
  alignas(32) static constexpr auto kBitsAs = [] {
    std::array<std::array<T, 8>, 256> table{};
    for (size_t byte = 0; byte < table.size(); ++byte) {
      for (size_t bit = 0; bit < 8; ++bit) table[byte][bit] = static_cast<T>(byte >> bit & 1);
    }
    return table;
  }();

  // Where a window shows the cell that lies `dx` and `dy` from the agent.
  int index(Window window, int dx, int dy) const {
    return (window * side_ + reach_ + dy) * side_ + reach_ + dx;
  }
  static size_t view_bytes(size_t values) { return values / 8 + 1; }
  std::vector<uint8_t> windows_by_cell() const;
  void record_view(Cell cell, const std::vector<uint8_t>& windows);

  template <class Team, class Count, class T>
  void write_views(const State& state, Team team, Count count, T* __restrict out) const {
    std::array<Tile, kMostAgents<Team>> tiles;
    const uint8_t* const views = views_.data();
    for (size_t agent = 0; agent < team; ++agent) {
      tiles[agent] = level_[state.cells[agent]];
      T* const values = out + agent * (count + 2);
      expand(views + state.cells[agent] * view_bytes(count), count, values);
      values[count] = tiles[agent].x;
      values[count + 1] = tiles[agent].y;
    }
    if (variant_ == Variant::published || reach_ == 0) return;
    // Two agents out of each other's sight mark their own cells again, which saves a branch that
    // cannot be predicted.
    T* const centres = out + index(kAgents, 0, 0);
    for (size_t first = 1; first < team; ++first) {
      for (size_t second = 0; second < first; ++second) {
        const int dx = tiles[second].x - tiles[first].x;
        const int dy = tiles[second].y - tiles[first].y;
        const int offset = select(either(is_far(dx), is_far(dy)), 0, dy * side_ + dx);
        (centres + first * (count + 2))[offset] = 1;
        (centres + second * (count + 2))[-offset] = 1;
      }
    }
  }

  template <class T>
  static void expand(const uint8_t* bits, size_t count, T* out) {
    for (size_t byte = 0; byte < count / 8; ++byte) {
      copy_short(out + byte * 8, kBitsAs<T>[bits[byte]].data(), 8 * sizeof(T));
    }
    // Four or five values are left, as an odd square is one more than a multiple of eight.
    const T* const rest = kBitsAs<T>[bits[count / 8]].data();
    std::memcpy(out + count / 8 * 8, rest, 4 * sizeof(T));
    out[count - 1] = rest[(count - 1) % 8];
  }

  bool is_far(int distance) const {
    return static_cast<unsigned>(distance + reach_) >= static_cast<unsigned>(side_);
  }

  template <class T>
  void remove_door(int door, Tile here, T* out) const {
    const Box box = doors_[door];
    const int left = std::max(box.left, here.x - reach_);
    const int right = std::min(box.right, here.x + reach_);
    const int bottom = std::min(box.bottom, here.y + reach_);
    for (int y = std::max(box.top, here.y - reach_); y <= bottom; ++y) {
      for (int x = left; x <= right; ++x) {
        if (level_[level_.cell_at(x, y)].barrier != door_of(door)) continue;
        out[index(kDoors, x - here.x, y - here.y)] = 0;
      }
    }
  }

  const Level& level_;
  Variant variant_;
  int reach_;
  int side_;
  size_t window_values_;
  std::vector<uint8_t> views_;
  std::array<Box, kMaxAgents> doors_;
};

}  // namespace gridrush::pressureplate
