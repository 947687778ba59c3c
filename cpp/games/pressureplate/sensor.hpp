// What the agents see: square windows for agents, plates, closed doors, the goal and walls, then
// their own x and y. The published variant has no wall window, and shows the start cells and every
// door whatever happens.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "engine/simd.hpp"
#include "games/pressureplate/level.hpp"
#include "games/pressureplate/sheet.hpp"
#include "games/pressureplate/team.hpp"
#include "games/pressureplate/view.hpp"

namespace gridrush::pressureplate {

enum class Variant { documented, published };

// An observation is the view from the agent's cell, which never changes, with the other agents
// added and the open doors taken out.
class Sensor {
 public:
  static constexpr uint32_t kMaxRange = 32;

  Sensor(uint32_t range, Variant variant);

  size_t values() const { return window_values_ + 2; }  // Per agent.
  size_t view_bytes() const { return view::bytes(window_values_); }
  // Records the view from each cell, and the doors in it.
  void survey(const Level& level, BlankSheet sheet) const;

  // Calls `visit` with the `count` that `observe` takes: a constant at the default range.
  template <class Visit>
  void with_count(Visit visit) const {
    with_constant<5 * 25, 4 * 25>(window_values_, visit);
  }

  template <class Team, class Count, class T>
  void observe(const Level& level, Sheet sheet, const State& state, Team team, Count count,
               T* __restrict out) const {
    std::array<uint32_t, kMostAgents<Team>> positions;
    Doors in_sight = 0;
    for (size_t agent = 0; agent < team; ++agent) {
      const Cell cell = state.cells[agent];
      T* const values = out + agent * (count + 2);
      positions[agent] = sheet.position(cell);
      in_sight |= sheet.doors_in_sight(cell);
      view::unpack(sheet.view(cell, team), count, values);
      values[count] = static_cast<uint8_t>(positions[agent]);
      values[count + 1] = static_cast<uint8_t>(positions[agent] >> 8);
    }
    if (variant_ == Variant::published) return;
    // Two agents out of each other's sight mark their own cells again, which saves a branch that
    // cannot be predicted.
    T* const centres = out + centre_;
    const int16_t* const offsets = offsets_.data();
    const uint32_t corner = corner_;
    for (size_t first = 1; first < team; ++first) {
      for (size_t second = 0; second < first; ++second) {
        const uint32_t seen_at = positions[second] - positions[first] + corner;
        const ptrdiff_t offset = offsets[std::min(seen_at, 2 * corner + 1)];
        (centres + first * (count + 2))[offset] = 1;
        (centres + second * (count + 2))[-offset] = 1;
      }
    }
    if ((in_sight & state.open) == 0) return;
    for (size_t agent = 0; agent < team; ++agent) {
      const Cell cell = state.cells[agent];
      for (Doors open = sheet.doors_in_sight(cell) & state.open; open != 0; open &= open - 1) {
        remove_door(level, std::countr_zero(open), level[cell], out + agent * (count + 2));
      }
    }
  }

 private:
  enum Window : uint8_t { kAgents, kPlates, kDoors, kGoal, kWalls };

  // Where a window shows the cell that lies `dx` and `dy` from the agent.
  int index(Window window, int dx, int dy) const {
    return (window * side_ + reach_ + dy) * side_ + reach_ + dx;
  }
  std::vector<uint8_t> windows_by_cell(const Level& level) const;

  template <class T>
  void remove_door(const Level& level, int door, Tile here, T* out) const {
    const Box box = level.box_of(door);
    const int left = std::max<int>(box.left, here.x - reach_);
    const int right = std::min<int>(box.right, here.x + reach_);
    const int bottom = std::min<int>(box.bottom, here.y + reach_);
    for (int y = std::max<int>(box.top, here.y - reach_); y <= bottom; ++y) {
      for (int x = left; x <= right; ++x) {
        if (level[level.cell_at(x, y)].barrier != door_of(door)) continue;
        out[index(kDoors, x - here.x, y - here.y)] = 0;
      }
    }
  }

  Variant variant_;
  int reach_;
  int side_;
  int centre_;       // Where an agent sees itself.
  uint32_t corner_;  // Its position as seen from the first corner of its window.
  size_t window_values_;
  // For a position as seen from that corner, how far from the centre it shows; 0 if out of sight.
  std::vector<int16_t> offsets_;
};

}  // namespace gridrush::pressureplate
