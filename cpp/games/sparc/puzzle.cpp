#include "games/sparc/puzzle.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "games/sparc/rules.hpp"
#include "games/sparc/shapes.hpp"
#include "games/sparc/solver.hpp"

namespace gridrush::sparc {
namespace {

// The most steps that `solved_by` may take on one region.
constexpr double kQuickShapeSteps = 2e6;

bool listed_before(const std::string& a, const std::string& b) {
  const auto rank = [](char move) { return std::ranges::find(kMoves, move) - kMoves.begin(); };
  return std::ranges::lexicographical_compare(a, b, {}, rank, rank);
}

std::pair<Mask, Mask> sort_key(Edges edges) { return {edges.across, edges.down}; }

// Edges alone tell two paths apart: between two edges there is only one node.
Edges edges_of(const Board& board, std::string_view solution) {
  return trace(board, solution).value_or(Marks{}).edges;
}

}  // namespace

Puzzle::Puzzle(const Board& board, std::vector<std::string> stored)
    : board_(board),
      crowded_(worst_shape_steps(board) > kQuickShapeSteps),
      solutions_(std::move(stored)) {
  const auto is_right = [&](const std::string& moves) {
    const auto path = trace(board_, moves);
    return path && solved_by(*path);
  };
  if (!crowded_ && !solutions_.empty() && std::ranges::all_of(solutions_, is_right)) {
    std::ranges::sort(solutions_, listed_before);
    solutions_.erase(std::unique(solutions_.begin(), solutions_.end()), solutions_.end());
    return;
  }
  Budget budget(kSolveBudget);
  solutions_ = solve(board_, SIZE_MAX, budget);
  searched_ = true;
  if (!crowded_) return;
  accepted_.reserve(solutions_.size());
  for (const std::string& moves : solutions_) accepted_.push_back(edges_of(board_, moves));
  std::ranges::sort(accepted_, {}, sort_key);
}

bool Puzzle::solved_by(const Marks& path) const {
  if (crowded_) return std::ranges::binary_search(accepted_, sort_key(path.edges), {}, sort_key);
  Budget budget = Budget::unwatched();
  return is_solution(board_, path, budget);
}

}  // namespace gridrush::sparc
