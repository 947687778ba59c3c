#include "games/sparc/deck.hpp"

#include <algorithm>
#include <utility>

#include "engine/game.hpp"
#include "engine/thread_pool.hpp"
#include "games/sparc/solver.hpp"

namespace gridrush::sparc {

SolutionTree::SolutionTree(std::span<const std::string> solutions)
    : nodes_(kRoot + 1), solutions_(static_cast<uint32_t>(solutions.size())) {
  for (const std::string& moves : solutions) {
    uint32_t node = kRoot;
    for (const char move : moves) {
      const auto action =
          static_cast<uint32_t>(std::ranges::find(kActionMoves, move) - kActionMoves.begin());
      if (after(node, action) == kNone) {
        nodes_[node][action] = static_cast<uint32_t>(nodes_.size());
        nodes_.emplace_back()[opposite(action)] = node;
      }
      node = after(node, action);
    }
    longest_ = std::max(longest_, static_cast<uint32_t>(moves.size()));
  }
  nodes_.shrink_to_fit();
}

// Solutions come sorted, so a node's first child is the next node.
uint32_t SolutionTree::onward(uint32_t node) const {
  return static_cast<uint32_t>(std::ranges::find(nodes_[node], node + 1) - nodes_[node].begin());
}

Deck::Deck(std::vector<Puzzle> puzzles, std::vector<std::string> ids,
           std::span<const uint8_t> levels)
    : puzzles_(std::move(puzzles)), ids_(std::move(ids)), cards_(puzzles_.size()) {
  require(!puzzles_.empty() && ids_.size() == size() && levels.size() == size(),
          "a deck needs one or more puzzles, each with an id and a level");
  for (const Puzzle& puzzle : puzzles_) {
    columns_ = std::max<size_t>(columns_, 2 * puzzle.board().width + 1);
    rows_ = std::max<size_t>(rows_, 2 * puzzle.board().height + 1);
  }
  for (size_t here = 0; here < places(); ++here) {
    positions_[here] = {static_cast<int>(here % columns_), static_cast<int>(here / columns_)};
    std::ranges::transform(kActionMoves, neighbours_[here].begin(), [&](char move) {
      const Position to = moved(positions_[here], move);
      const bool inside = static_cast<size_t>(to.x) < columns_ && static_cast<size_t>(to.y) < rows_;
      return place(inside ? to : positions_[here]);
    });
  }
  tiles_.reserve(size() * places());
  for (size_t index = 0; index < size(); ++index) {
    const Board& board = puzzles_[index].board();
    Card& card = cards_[index];
    card.start = place(board.start);
    card.end = place(board.end);
    card.columns = static_cast<uint8_t>(2 * board.width + 1);
    card.rows = static_cast<uint8_t>(2 * board.height + 1);
    card.level = levels[index];
    for (const Position at : std::span(positions_).first(places())) {
      const Token token = board.contains(at) ? board.token(at) : Token::of(Kind::kGap);
      tiles_.push_back(static_cast<uint8_t>(token.code));
    }
  }
}

void Deck::solve_all(size_t threads) const {
  parallel_for(size(), threads, [this](size_t index) {
    if (index % 16 == 0) check_interrupt();
    solve(index);
  });
}

SolutionTree Deck::grow_tree(size_t index) const {
  const Puzzle& puzzle = puzzles_[index];
  if (puzzle.was_searched()) return SolutionTree(puzzle.solutions());
  Budget budget(kSolveBudget);
  return SolutionTree(
      naming(ids_[index], [&] { return sparc::solve(puzzle.board(), SIZE_MAX, budget); }));
}

}  // namespace gridrush::sparc
