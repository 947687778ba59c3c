#include "games/sliding/tables.hpp"

#include <algorithm>

namespace gridrush::sliding {
namespace {

int disorder_of(const Frame& frame, const Scoring& scoring, int tile, int cell) {
  if (scoring.percent_solved) return cell != frame.home(tile) && cell != frame.home(kBlank);
  return tile == kBlank && !scoring.count_blank ? 0 : frame.distance(cell, frame.home(tile));
}

}  // namespace

Tables::Tables(const Frame& frame, const Scoring& scoring) {
  const int cells = frame.cells();
  for (int blank = 0; blank < cells; ++blank) {
    for (size_t slide = 0; slide < kStride; ++slide) {
      const int target = slide < kNoOp ? frame.blank_after(blank, static_cast<int>(slide)) : blank;
      moves.push_back({.blank = static_cast<uint8_t>(target < 0 ? blank : target),
                       .is_scored = target >= 0 || !scoring.invalid});
    }
  }

  int farthest = 0;
  for (int tile = 0; tile < cells; ++tile) {
    for (int cell = 0; cell < cells; ++cell) {
      disorder.push_back(static_cast<uint8_t>(disorder_of(frame, scoring, tile, cell)));
    }
    farthest += *std::max_element(disorder.end() - cells, disorder.end());
  }

  const int worst = scoring.percent_solved ? cells - 1 : farthest;
  rewards.push_back(scoring.invalid.value_or(0));
  for (int total = 0; total <= worst; ++total) {
    dense.push_back(-static_cast<double>(total) / worst);
    rewards.push_back(total == 0 ? scoring.win : scoring.sparse ? scoring.move : dense.back());
  }
}

}  // namespace gridrush::sliding
