#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/game.hpp"
#include "games/sliding/frame.hpp"

namespace gridrush::sliding {

struct Scoring {
  bool sparse;
  double win;
  double move;
  std::optional<double> invalid;  // Without one, an invalid move is a no-op.
  bool percent_solved;            // In place of distances.
  bool count_blank;

  // The first rule that applies. `dense` is minus the board's share of the worst disorder.
  Outcome<double> outcome(bool off_board, bool solved, double dense) const {
    if (off_board && invalid) return {*invalid, false};
    if (solved) return {win, true};
    return {sparse ? move : dense, false};
  }
};

// The moves and rewards of one board, tabulated so that a step has no branch. A board's disorder
// is the sum of one term for each tile, so a move changes two terms; it is 0 only when solved.
class Tables {
 public:
  // An action that is no slide is stored as this one, which leaves the blank where it is.
  static constexpr size_t kNoOp = kSlides;

  struct Move {
    uint32_t changes;   // Where this move's entries begin in `changes_`.
    uint16_t outcomes;  // Where this kind of move's entries begin in `outcomes_`.
    uint16_t target;    // The blank's new cell.
  };

  Tables(const Frame& frame, const Scoring& scoring);

  const Move& move(size_t blank, size_t slide) const { return moves_[blank * kStride + slide]; }
  // What a move adds to the disorder when it slides this tile.
  int change(const Move& move, size_t tile) const { return changes_[move.changes + tile]; }
  int disorder(size_t tile, size_t cell) const { return disorder_[tile * cells_ + cell]; }
  Outcome<double> outcome(const Move& move, size_t disorder) const {
    const Outcome<double>& entry = outcomes_[move.outcomes + disorder];
    return {entry.reward, entry.terminated};  // So that the compiler sees no truncation.
  }
  double dense_reward(size_t disorder) const { return dense_[disorder]; }

 private:
  static constexpr size_t kStride = 8;

  size_t cells_;
  std::vector<Move> moves_;
  std::vector<int8_t> changes_;
  std::vector<uint8_t> disorder_;
  std::vector<Outcome<double>> outcomes_;
  std::vector<double> dense_;
};

}  // namespace gridrush::sliding
