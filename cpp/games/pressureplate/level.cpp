#include "games/pressureplate/level.hpp"

#include <algorithm>
#include <queue>
#include <utility>

namespace gridrush::pressureplate {

Level::Level(const Map& map) : width_(map.empty() ? 0 : map[0].size()), height_(map.size()) {
  require(width_ <= kMaxSide && height_ <= kMaxSide, "the map is too large");
  const auto row = static_cast<int16_t>(width_ + 2);
  strides_ = {static_cast<int16_t>(-row), row, -1, 1, 0};
  tiles_.resize((width_ + 2) * (height_ + 2));

  Cell goal = 0;
  for (size_t y = 0; y < height_; ++y) {
    require(map[y].size() == width_, "the map is ragged");
    for (size_t x = 0; x < width_; ++x) {
      const char letter = map[y][x];
      const Cell cell = cell_at(x, y);
      tiles_[cell] = {static_cast<uint8_t>(x), static_cast<uint8_t>(y), 0};
      if (letter == '#') tiles_[cell].barrier = kWall;
      if (letter >= 'A' && letter <= 'O') add_to_door(letter - 'A', tiles_[cell]);
      if (letter >= 'a' && letter <= 'o') targets_[letter - 'a'] = cell;
      if (letter == '@') starts_.push_back(cell);
      if (letter == '$') goal = cell;
    }
  }
  require(agents() >= 2 && agents() <= kMaxAgents, "the map needs 2 to 16 start cells");
  targets_[agents() - 1] = goal;
  require(std::count(targets_.begin(), targets_.begin() + agents(), 0) == 0,
          "the map needs a plate or a goal for each agent");
}

void Level::add_to_door(size_t door, Tile& tile) {
  tile.barrier = door_of(door);
  Box& box = boxes_[door];
  box = {std::min(box.left, tile.x), std::min(box.top, tile.y), std::max(box.right, tile.x),
         std::max(box.bottom, tile.y)};
}

std::vector<uint32_t> Level::costs_from(std::span<const Cell> sources, const Price& price) const {
  using Entry = std::pair<uint32_t, Cell>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  std::vector<uint32_t> costs(cells(), kUnreached);
  const auto offer = [&](Cell cell, uint64_t cost) {
    if (cost >= costs[cell]) return;
    costs[cell] = static_cast<uint32_t>(cost);
    queue.emplace(costs[cell], cell);
  };
  for (const Cell source : sources) offer(source, 0);
  while (!queue.empty()) {
    const auto [cost, from] = queue.top();
    queue.pop();
    if (cost != costs[from]) continue;
    for (const Action direction : kDirections) {
      const Cell to = next(from, direction);
      if (tiles_[to].barrier != kWall) offer(to, uint64_t{cost} + price(from, to));
    }
  }
  return costs;
}

}  // namespace gridrush::pressureplate
