#pragma once

#include <string>

#include "games/sparc/board.hpp"

namespace gridrush::sparc {

// Bytes that two boards share exactly if they are one puzzle in disguise: turned, mirrored, with
// the start and the end swapped, in other colours, or with other ids for the same shapes.
std::string canonical_form(const Board& board);

}  // namespace gridrush::sparc
