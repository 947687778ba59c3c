#pragma once

#include <array>

#include "engine/rng.hpp"
#include "games/sparc/board.hpp"

namespace gridrush::sparc {

// A board that grows clue by clue around a random path, which always stays a solution.
class Draft {
 public:
  enum class Style : uint8_t {
    kTypical,    // Like the dataset.
    kColourful,  // With every colour, so that more stars fit.
    // The line keeps to one small region, whose first poly touches the start. Shapes alone pin
    // down no other line on a large board quickly, as a search meets them too late.
    kCramped,
  };

  Draft(int width, int height, Style style, Rng& rng);

  const Board& board() const { return board_; }

  // Tries to add a clue of this kind, with any partners that it needs. False changes nothing.
  bool add(Kind kind);

 private:
  bool propose(Kind kind);
  bool put_on_line(Kind kind);
  bool put_shapes(Mask region, bool with_ylop);
  bool put_symbol(Mask among, Token token);
  Mask grow_shape(Mask seed, Mask within, int blocks);
  Mask any_of(Mask cells);
  int any_colour();

  Rng& rng_;
  Style style_;
  Board board_;
  Marks path_;
  std::array<int, kColours> palette_{1, 2, 3, 4, 5, 6, 7, 8};
  uint32_t palette_size_ = 0;
};

}  // namespace gridrush::sparc
