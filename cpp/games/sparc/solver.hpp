#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "games/sparc/board.hpp"
#include "games/sparc/budget.hpp"

namespace gridrush::sparc {

using Solutions = std::vector<std::string>;

inline constexpr uint64_t kSolveBudget = 500'000'000;
inline constexpr size_t kMaxSolutions = 2'000'000;

// The first `limit` solutions as move strings, in the order of `kMoves`. Throws `SearchLimit` when
// the budget runs out, or rather than list more than `kMaxSolutions`.
Solutions solve(const Board& board, size_t limit, Budget& budget);

}  // namespace gridrush::sparc
