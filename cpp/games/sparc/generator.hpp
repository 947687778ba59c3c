// Draws a winding path, then adds clues that the path obeys until few other paths obey them too.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "games/sparc/board.hpp"
#include "games/sparc/solver.hpp"

namespace gridrush::sparc {

inline constexpr size_t kMostGeneratedSolutions = 50;

// The kinds of clue, in the order of `RULES` in gridrush/sparc/generator.py.
inline constexpr std::array kClues{Kind::kDot,      Kind::kGap,  Kind::kSquare, Kind::kStar,
                                   Kind::kTriangle, Kind::kPoly, Kind::kYlop};

struct Recipe {
  int width = 0;  // For these three, 0 leaves the choice to chance.
  int height = 0;
  int level = 0;
  std::array<uint32_t, kClues.size()> percent{};  // How often each kind of clue is tried.
  // The difficulty level, as `levels[cells][symbols][kinds of symbol]`.
  std::vector<std::vector<std::vector<int>>> levels;
};

struct Generated {
  Board board;
  Solutions solutions;
};

// Depends on nothing but its arguments. Gives nothing if a fixed amount of work finds no puzzle.
std::optional<Generated> generate(const Recipe& recipe, uint64_t seed);

}  // namespace gridrush::sparc
