#pragma once

#include "engine/rng.hpp"
#include "games/sparc/lattice.hpp"

namespace gridrush::sparc {

// A well-formed path between two positions on the border.
struct Line {
  Position start;
  Position end;
  Marks path;
};

// Draws a winding line, however close its two ends are. At most `room` cells lie on one side of it.
Line random_line(int width, int height, int room, Rng& rng);

}  // namespace gridrush::sparc
