#include "games/pressureplate/rooms.hpp"

#include <algorithm>
#include <utility>

namespace gridrush::pressureplate {

Rooms::Rooms(const Level& level) : level_(level), floor_of_(level.cells()) {
  const std::vector<uint32_t> depths = doors_crossed(level.starts());
  std::vector<bool> seen(level.cells());
  for (Cell first = 0; first < level.cells(); ++first) {
    if (seen[first] || level[first].barrier == kWall) continue;
    const std::vector<Cell> area = area_around(first, seen);
    const bool is_room = level[first].barrier == 0;
    if (is_room) span_ = std::max(span_, span_of(area));
    const Cell floor = is_room ? first : beyond(area, depths);
    for (const Cell cell : area) floor_of_[cell] = floor;
  }
}

std::vector<uint32_t> Rooms::doors_from(Cell floor) const {
  const std::vector<uint32_t> crossed = doors_crossed({&floor, 1});
  std::vector<uint32_t> doors(level_.cells());
  std::ranges::transform(floor_of_, doors.begin(), [&](Cell cell) { return crossed[cell]; });
  return doors;
}

std::vector<uint32_t> Rooms::doors_crossed(std::span<const Cell> sources) const {
  return level_.costs_from(sources, [&](Cell from, Cell to) -> uint32_t {
    return level_[to].barrier != 0 && level_[to].barrier != level_[from].barrier;
  });
}

// A room's floor, or one doorway.
std::vector<Cell> Rooms::area_around(Cell first, std::vector<bool>& seen) const {
  std::vector<Cell> area = {first};
  seen[first] = true;
  for (size_t head = 0; head < area.size(); ++head) {
    for (const Action direction : kDirections) {
      const Cell cell = level_.next(area[head], direction);
      if (seen[cell] || level_[cell].barrier != level_[first].barrier) continue;
      seen[cell] = true;
      area.push_back(cell);
    }
  }
  return area;
}

// A Manhattan distance is the larger of the distances along the two diagonals.
int Rooms::span_of(const std::vector<Cell>& room) const {
  const auto extent = [&](int slope) {
    const auto along = [&](Cell cell) { return level_[cell].x + slope * level_[cell].y; };
    const auto [low, high] = std::ranges::minmax(room, {}, along);
    return along(high) - along(low);
  };
  return std::max(extent(1), extent(-1));
}

// The adjoining floor cell behind the most doors; among equals, the first in reading order.
Cell Rooms::beyond(const std::vector<Cell>& doorway, const std::vector<uint32_t>& depths) const {
  std::vector<Cell> floors;
  for (const Cell cell : doorway) {
    for (const Action direction : kDirections) {
      const Cell side = level_.next(cell, direction);
      if (level_[side].barrier == 0) floors.push_back(side);
    }
  }
  require(!floors.empty(), "the map has a door that adjoins no room");
  return std::ranges::max(floors, {}, [&](Cell cell) { return std::pair(depths[cell], -cell); });
}

}  // namespace gridrush::pressureplate
