// The map of a PressurePlate level, and searches over it.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "engine/game.hpp"

namespace gridrush::pressureplate {

// An index into the grid with a ring of walls around it, so that no move needs a bounds check.
using Cell = uint16_t;
// One bit for each agent, and so for its plate and its door.
using Doors = uint16_t;
enum Action : uint8_t { kUp, kDown, kLeft, kRight, kStay };
using Strides = std::array<int16_t, 5>;  // What each action adds to a cell.

inline constexpr std::array kDirections = {kUp, kDown, kLeft, kRight};
inline constexpr size_t kMaxSide = 128;
inline constexpr size_t kMaxCells = (kMaxSide + 2) * (kMaxSide + 2);
inline constexpr uint32_t kUnreached = std::numeric_limits<uint32_t>::max();

constexpr Doors door_of(size_t agent) { return static_cast<Doors>(1U << agent); }
// The last agent has no door, which leaves the top bit for a door that never opens.
inline constexpr Doors kWall = door_of(kMaxAgents - 1);

// Which level of the atlas is played, with all that a step needs to know of it.
struct Page {
  Strides strides{};
  Cell goal = 0;
  uint32_t first = 0;  // How many cells the levels before it have.
  uint32_t number = 0;
};

struct State {
  std::array<Cell, kMaxAgents> cells{};  // Zero, which is a wall, past the last agent.
  uint32_t open = 0;                     // A bit for each door.
  Page page;
};

struct Tile {
  uint8_t x = 0;
  uint8_t y = 0;
  Doors barrier = kWall;  // Zero on the floor.
};

// Bounds on the x and y of some cells.
struct Box {
  uint8_t left = kMaxSide;
  uint8_t top = kMaxSide;
  uint8_t right = 0;
  uint8_t bottom = 0;
};

// One string per row: # wall, $ goal, @ start, a to o plates, A to O doors, . floor.
using Map = std::vector<std::string>;

class Level {
 public:
  explicit Level(const Map& map);

  size_t width() const { return width_; }
  size_t height() const { return height_; }
  Cell cells() const { return static_cast<Cell>(tiles_.size()); }
  size_t agents() const { return starts_.size(); }
  const std::vector<Cell>& starts() const { return starts_; }  // In reading order.
  Cell target(size_t agent) const { return targets_[agent]; }
  Cell goal() const { return targets_[agents() - 1]; }
  Box box_of(size_t door) const { return boxes_[door]; }

  bool contains(int64_t x, int64_t y) const {
    return static_cast<uint64_t>(x) < width_ && static_cast<uint64_t>(y) < height_;
  }
  Cell cell_at(size_t x, size_t y) const {
    return static_cast<Cell>((y + 1) * (width_ + 2) + x + 1);
  }
  Tile operator[](Cell cell) const { return tiles_[cell]; }
  const Strides& strides() const { return strides_; }
  Cell next(Cell cell, Action action) const { return static_cast<Cell>(cell + strides_[action]); }
  // The move between two neighbours.
  static Action direction(Cell from, Cell to) {
    return static_cast<Action>(2 * (std::abs(to - from) == 1) + (to > from));
  }
  bool is_passable(Cell cell, Doors open) const { return (tiles_[cell].barrier & ~open) == 0; }

  // The least total `price` of a walk from any source to each cell, through doors but not walls.
  // A price of kUnreached forbids the move.
  using Price = std::function<uint32_t(Cell from, Cell to)>;
  std::vector<uint32_t> costs_from(std::span<const Cell> sources, const Price& price) const;

 private:
  void add_to_door(size_t door, Tile& tile);

  size_t width_;
  size_t height_;
  Strides strides_;
  std::vector<Tile> tiles_;
  std::vector<Cell> starts_;
  std::array<Cell, kMaxAgents> targets_{};
  std::array<Box, kMaxAgents - 1> boxes_;
};

}  // namespace gridrush::pressureplate
