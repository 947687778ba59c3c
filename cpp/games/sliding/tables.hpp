#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "games/sliding/frame.hpp"

namespace gridrush::sliding {

struct Scoring {
  bool sparse;
  double win;
  double move;
  std::optional<double> invalid;  // Without one, an invalid move is a no-op.
  bool percent_solved;            // In place of distances.
  bool count_blank;
};

// The moves and rewards of one board, tabulated so that a step has no branch. A board's disorder
// is the sum of one term for each tile, so a move changes two terms; it is 0 only when solved.
struct Tables {
  // An action that is no slide is stored as this one, which leaves the blank where it is.
  static constexpr size_t kNoOp = kSlides;
  static constexpr size_t kStride = 8;

  struct Move {
    uint8_t blank;
    uint8_t is_scored;  // 0 for a move that earns the invalid move's reward.
  };

  Tables(const Frame& frame, const Scoring& scoring);

  std::vector<Move> moves;        // By blank * kStride + slide.
  std::vector<uint8_t> disorder;  // By tile * cells + cell.
  std::vector<double> rewards;    // An invalid move's, then by the board's disorder.
  std::vector<double> dense;      // By the board's disorder.
};

}  // namespace gridrush::sliding
