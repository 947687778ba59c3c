#pragma once

#include <array>
#include <vector>

#include "engine/rng.hpp"
#include "games/sparc/board.hpp"

namespace gridrush::sparc {

// A board that grows clue by clue around a random path, which always stays a solution.
class Draft {
 public:
  Draft(int width, int height, Rng& rng);

  const Board& board() const { return board_; }

  // Tries to add a clue of this kind, with any partners that it needs. False changes nothing.
  bool add(Kind kind);

 private:
  bool wander(Position from, Marks& seen);
  bool propose(Kind kind);
  bool put_on_line(Kind kind);
  bool put_shapes(Mask region, bool with_ylop);
  bool put_symbol(Mask among, Token token);
  Mask grow_shape(Mask seed, Mask within, int blocks);
  Mask any_of(Mask cells);
  int any_colour();
  template <class Wanted>
  std::vector<Position> line_positions(Wanted wanted) const;

  Rng& rng_;
  Board board_;
  Marks path_;
  std::array<int, kColours> palette_{1, 2, 3, 4, 5, 6, 7, 8};
  uint32_t palette_size_ = 0;
};

}  // namespace gridrush::sparc
