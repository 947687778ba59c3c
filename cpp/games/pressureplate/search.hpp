// The expert's sets, routes and searches. It makes several for each move, so on a level of the
// usual size they take nothing from the heap and clear no more than the level needs.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "games/pressureplate/level.hpp"

namespace gridrush::pressureplate {

class CellSet {
 public:
  explicit CellSet(const Level& level, std::span<const Cell> cells = {}) {
    std::fill_n(has_.begin(), level.cells(), false);
    for (const Cell cell : cells) insert(cell);
  }

  bool operator[](Cell cell) const { return has_[cell]; }
  void insert(Cell cell) { has_[cell] = true; }

 private:
  std::array<bool, kMaxCells> has_;
};

// A list with space for one item per cell.
template <class T>
class CellList {
 public:
  explicit CellList(const Level& level) {
    if (level.cells() <= kUsualCells) return;
    heap_.reset(new T[level.cells()]);
    begin_ = end_ = heap_.get();
  }
  CellList(const CellList&) = delete;
  CellList& operator=(const CellList&) = delete;

  T* begin() const { return begin_; }
  T* end() const { return end_; }
  size_t size() const { return end_ - begin_; }
  T operator[](size_t index) const { return begin_[index]; }
  void push_back(T item) { *end_++ = item; }
  void clear() { end_ = begin_; }

 private:
  static constexpr size_t kUsualCells = 1024;

  std::array<T, kUsualCells> stack_;
  std::unique_ptr<T[]> heap_;
  T* begin_ = stack_.data();
  T* end_ = begin_;
};

using Route = CellList<Cell>;  // From where the walker stands to where it wants to be.

// A breadth-first search that remembers its paths.
class Search {
 public:
  Search(const Level& level, Cell origin) : level_(level), seen_(level), visits_(level) {
    seen_.insert(origin);
    visits_.push_back({origin, 0});
  }

  // Goes on until `is_wanted` accepts a cell, and returns whether it did.
  template <class Passable, class Wanted>
  bool find(Passable is_passable, Wanted is_wanted) {
    for (; head_ < visits_.size(); ++head_) {
      const Cell cell = visits_[head_].cell;
      if (is_wanted(cell)) return true;
      for (const Action direction : kDirections) {
        const Cell next = level_.next(cell, direction);
        if (seen_[next] || !is_passable(next)) continue;
        seen_.insert(next);
        visits_.push_back({next, static_cast<uint16_t>(head_)});
      }
    }
    return false;
  }

  // The way to the cell that `is_wanted` was last asked about.
  void trace(Route& route) const {
    route.clear();
    for (size_t at = head_; at != 0; at = visits_[at].parent) route.push_back(visits_[at].cell);
    route.push_back(visits_[0].cell);
    std::ranges::reverse(route);
  }

 private:
  struct Visit {
    Cell cell;
    uint16_t parent;  // The visit that it was reached from.
  };

  const Level& level_;
  CellSet seen_;
  CellList<Visit> visits_;
  size_t head_ = 0;
};

}  // namespace gridrush::pressureplate
