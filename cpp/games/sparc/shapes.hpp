// The rule of polys and ylops: all those in a region must be laid on the board, unturned, so that
// polys less ylops cover each cell of the region once and no other cell. If they have equally
// many blocks they must cancel everywhere instead.
#pragma once

#include <cstdint>

#include "games/sparc/board.hpp"
#include "games/sparc/budget.hpp"

namespace gridrush::sparc {

// The id of a shape made of these cells, or 0 if they do not fit four rows and columns.
uint32_t shape_id(Mask cells);

// The blocks of the shapes whose symbols stand on `symbols`.
int block_count(const Board& board, Mask symbols);

bool shapes_fit(const Board& board, Mask region, Budget& budget);

// An upper bound on the steps that `shapes_fit` takes on any one region of the board.
double worst_shape_steps(const Board& board);

}  // namespace gridrush::sparc
