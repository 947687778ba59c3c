#pragma once

#include <cstdint>
#include <vector>

#include "games/pressureplate/level.hpp"

namespace gridrush::pressureplate {

// Rooms are the connected floor areas between walls and doors. A doorway belongs to the room
// beyond it, seen from the start.
class Rooms {
 public:
  explicit Rooms(const Level& level);

  // For each cell, the number of doors between its room and that of a floor cell.
  std::vector<uint32_t> doors_from(Cell floor) const;
  // The largest Manhattan distance between two floor cells of one room, and at least 1.
  int span() const { return span_; }

 private:
  std::vector<uint32_t> doors_crossed(std::span<const Cell> sources) const;
  std::vector<Cell> area_around(Cell first, std::vector<bool>& seen) const;
  int span_of(const std::vector<Cell>& room) const;
  Cell beyond(const std::vector<Cell>& doorway, const std::vector<uint32_t>& depths) const;

  const Level& level_;
  std::vector<Cell> floor_of_;  // For each cell, a floor cell of its room.
  int span_ = 1;
};

}  // namespace gridrush::pressureplate
