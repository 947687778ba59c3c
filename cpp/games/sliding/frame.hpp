#pragma once

#include <cstdint>
#include <cstdlib>

namespace gridrush::sliding {

inline constexpr int kMaxSide = 16;
inline constexpr uint8_t kBlank = 0;

// Actions name the way a tile slides, so the blank goes the other way.
enum Slide : uint8_t { kUp, kDown, kLeft, kRight, kSlides };

// The geometry of a board. Cells are numbered in reading order.
struct Frame {
  int width;
  int height;
  bool circular;

  int cells() const { return width * height; }
  // On a board one cell wide or high, tiles cannot pass each other.
  bool is_line() const { return width == 1 || height == 1; }
  int home(int tile) const { return tile == kBlank ? cells() - 1 : tile - 1; }

  int distance(int first, int second) const {
    return std::abs(first / width - second / width) + std::abs(first % width - second % width);
  }

  // Where the blank goes, or -1 if the move is invalid.
  int blank_after(int blank, int slide) const {
    const int row = blank / width + (slide == kUp) - (slide == kDown);
    const int column = blank % width + (slide == kLeft) - (slide == kRight);
    if (!circular && (row < 0 || row >= height || column < 0 || column >= width)) return -1;
    return (row + height) % height * width + (column + width) % width;
  }

  // An ordinary move swaps two pieces and takes the blank one cell away, so on a solvable board
  // the permutation is odd exactly when the blank is an odd distance from home.
  bool is_solvable(bool odd_permutation, int blank) const {
    return odd_permutation == (distance(blank, home(kBlank)) % 2 == 1);
  }
};

}  // namespace gridrush::sliding
