#pragma once

#include <string>
#include <vector>

#include "games/sparc/board.hpp"

namespace gridrush::sparc {

// A board that is ready to be played. All open-ended search happens in the constructor, so that
// judging a path afterwards is bounded and cannot fail. It never changes, so threads may share it.
class Puzzle {
 public:
  // Keeps the `stored` move strings if there are any and the checker accepts them all; otherwise
  // it solves the board, and may throw `SearchLimit`. It also solves a board so crowded with
  // shapes that a single verdict might be slow.
  Puzzle(const Board& board, std::vector<std::string> stored);

  const Board& board() const { return board_; }

  // Distinct, and in the order of `kMoves`.
  const std::vector<std::string>& solutions() const { return solutions_; }

  // If not, the solutions are the stored ones, and there may be more.
  bool was_searched() const { return searched_; }

  // The checker's verdict on a well-formed path from the start to the end. It allocates nothing
  // and throws nothing.
  bool solved_by(const Marks& path) const;

 private:
  Board board_;
  bool crowded_;
  bool searched_ = false;
  std::vector<std::string> solutions_;
  std::vector<Edges> accepted_;  // For a crowded board, every path that the checker accepts.
};

}  // namespace gridrush::sparc
