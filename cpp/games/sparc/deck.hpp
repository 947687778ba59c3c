#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/lazy.hpp"
#include "games/sparc/puzzle.hpp"

namespace gridrush::sparc {

// The move that each action makes.
inline constexpr std::array kActionMoves{'R', 'U', 'L', 'D'};

constexpr uint32_t opposite(uint32_t action) { return action ^ 2; }

// A puzzle's solutions, with their common beginnings merged. A node is a path that some solution
// begins with.
class SolutionTree {
 public:
  static constexpr uint32_t kNone = 0;
  static constexpr uint32_t kRoot = 1;

  explicit SolutionTree(std::span<const std::string> solutions);

  // The opposite of the action that led to a node leads back to its parent.
  uint32_t after(uint32_t node, uint32_t action) const { return nodes_[node][action]; }

  // The next action of the first solution through a node, or 4 if there is none.
  uint32_t onward(uint32_t node) const;

  uint32_t solutions() const { return solutions_; }
  uint32_t longest() const { return longest_; }

 private:
  std::vector<std::array<uint32_t, 4>> nodes_;
  uint32_t solutions_;
  uint32_t longest_ = 0;
};

// A position's number in a deck's frame, row by row.
using Place = uint8_t;

inline constexpr size_t kMaxPlaces = kMostPositions;

// A set of puzzles, laid in the top left corner of one frame that fits them all. Any number of
// games and threads may share it.
class Deck {
 public:
  // What every step reads of a puzzle.
  struct Card {
    Lazy<SolutionTree> tree;
    Place start = 0;
    Place end = 0;
    uint8_t columns = 0;
    uint8_t rows = 0;
    uint8_t level = 0;
  };

  Deck(std::vector<Puzzle> puzzles, std::vector<std::string> ids, std::span<const uint8_t> levels);

  uint32_t size() const { return static_cast<uint32_t>(puzzles_.size()); }
  size_t columns() const { return columns_; }
  size_t rows() const { return rows_; }
  size_t places() const { return columns_ * rows_; }

  Place place(Position at) const { return static_cast<Place>(at.y * columns_ + at.x); }
  Position position(Place place) const { return positions_[place]; }
  // At the frame's border, the place itself.
  Place neighbour(Place place, uint32_t action) const { return neighbours_[place][action]; }

  const Puzzle& puzzle(size_t index) const { return puzzles_[index]; }
  const Card& card(size_t index) const { return cards_[index]; }

  // The low byte of each place's token, which holds its kind and colour. Padding is gap.
  const uint8_t* tiles(size_t index) const { return &tiles_[index * places()]; }

  // Makes a card's tree ready, or throws `SearchLimit`. A record's list may leave solutions out,
  // so the tree always comes from a search.
  void solve(size_t index) const {
    cards_[index].tree.prepare([&] { return grow_tree(index); });
  }
  void solve_all(size_t threads) const;

 private:
  SolutionTree grow_tree(size_t index) const;

  std::vector<Puzzle> puzzles_;
  std::vector<std::string> ids_;
  std::vector<Card> cards_;
  std::vector<uint8_t> tiles_;
  size_t columns_ = 0;
  size_t rows_ = 0;
  std::array<Position, kMaxPlaces> positions_{};
  std::array<std::array<Place, 4>, kMaxPlaces> neighbours_{};
};

constexpr bool is_kind(uint8_t tile, Kind kind) {
  return static_cast<uint8_t>(tile & 15) == static_cast<uint8_t>(kind);
}

// A cell or a gap.
constexpr bool is_barrier(uint8_t tile) {
  return (int{tile == static_cast<uint8_t>(Kind::kEmpty)} |
          int{tile == static_cast<uint8_t>(Kind::kGap)} |
          int{tile >= static_cast<uint8_t>(Kind::kSquare)}) != 0;
}

}  // namespace gridrush::sparc
