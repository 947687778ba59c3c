#pragma once

#include <cstddef>
#include <vector>

#include "bindings/module.hpp"
#include "games/sparc/puzzle.hpp"

namespace gridrush::sparc {

// Makes Python's `Puzzle` objects ready to be played. One that is past the search budget raises
// `SearchLimitError` with its id. Call it with the GIL held.
std::vector<Puzzle> prepare(const py::sequence& puzzles, size_t threads);

}  // namespace gridrush::sparc
