// A path runs from the start to the end, one position a step, never on a cell, a gap or itself.
// It cuts the cells into regions, and it is a solution if
//   - it passes every dot,
//   - it runs along as many sides of each triangle's cell as the triangle wants,
//   - no region holds squares of two colours,
//   - each star shares its region with exactly one other symbol of its colour, and
//   - the shapes of each region fit it (shapes.hpp).
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "games/sparc/board.hpp"
#include "games/sparc/budget.hpp"

namespace gridrush::sparc {

// The steps that one verdict may spend on shapes.
inline constexpr uint64_t kCheckBudget = 200'000'000;

struct Violation {
  std::string_view rule;
  Position at;
};

// The squares of a region that holds more than one colour of them.
inline Mask mixed_squares(const Board& board, Mask region) {
  const Mask squares = board.squares & region;
  if (squares == 0) return 0;
  const int colour = board.symbols[std::countr_zero(squares)].colour();
  return (squares & ~board.colours[colour - 1]) != 0 ? squares : 0;
}

// The stars whose colour occurs in the region less often than `fewest`, or more than twice.
inline Mask unpaired_stars(const Board& board, Mask region, int fewest = 2) {
  Mask unpaired = 0;
  for (Mask stars = board.stars & region; stars != 0;) {
    const Mask alike = board.colours[board.symbols[std::countr_zero(stars)].colour() - 1] & region;
    const int count = std::popcount(alike);
    if (count < fewest || count > 2) unpaired |= stars & alike;
    stars &= ~alike;
  }
  return unpaired;
}

// The edges that part squares of two colours, which every solution therefore uses.
Edges between_colours(const Board& board);

// Whether a finished region obeys the rules of squares, stars and shapes.
bool region_holds(const Board& board, Mask region, Budget& budget);

// Whether a well-formed path from the start to the end passes every dot and pleases every triangle.
bool line_holds(const Board& board, const Marks& path);

// Whether a well-formed path from the start to the end is a solution. It allocates nothing.
bool is_solution(const Board& board, const Marks& path, Budget& budget);

// The path that these moves draw from the start, if it is well formed and stops at the end.
std::optional<Marks> trace(const Board& board, std::string_view moves);

// Every broken rule, for any sequence of positions. Symbols are judged only if it is well formed.
std::vector<Violation> violations(const Board& board, std::span<const Position> path);

}  // namespace gridrush::sparc
