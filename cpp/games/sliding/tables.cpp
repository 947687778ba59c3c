#include "games/sliding/tables.hpp"

#include <algorithm>

namespace gridrush::sliding {
namespace {

int disorder_of(const Frame& frame, const Scoring& scoring, int tile, int cell) {
  if (scoring.percent_solved) return cell != frame.home(tile) && cell != frame.home(kBlank);
  return tile == kBlank && !scoring.count_blank ? 0 : frame.distance(cell, frame.home(tile));
}

}  // namespace

Tables::Tables(const Frame& frame, const Scoring& scoring)
    : cells_(static_cast<size_t>(frame.cells())), moves_(cells_ * kStride) {
  const int cells = frame.cells();
  int farthest = 0;
  for (int tile = 0; tile < cells; ++tile) {
    for (int cell = 0; cell < cells; ++cell) {
      disorder_.push_back(static_cast<uint8_t>(disorder_of(frame, scoring, tile, cell)));
    }
    farthest += *std::max_element(disorder_.end() - cells, disorder_.end());
  }

  const int worst = scoring.percent_solved ? cells - 1 : farthest;
  for (int total = 0; total <= worst; ++total)
    dense_.push_back(-static_cast<double>(total) / worst);
  for (const bool off_board : {false, true}) {
    for (int total = 0; total <= worst; ++total) {
      outcomes_.push_back(scoring.outcome(off_board, total == 0, dense_[total]));
    }
  }

  for (size_t blank = 0; blank < cells_; ++blank) {
    for (size_t slide = 0; slide <= kNoOp; ++slide) {
      const int cell = frame.blank_after(static_cast<int>(blank), static_cast<int>(slide));
      const size_t target = cell < 0 ? blank : static_cast<size_t>(cell);
      moves_[blank * kStride + slide] = {
          .changes = static_cast<uint32_t>(changes_.size()),
          .outcomes = static_cast<uint16_t>(cell < 0 ? dense_.size() : 0),
          .target = static_cast<uint16_t>(target)};
      for (size_t tile = 0; tile < cells_; ++tile) {
        changes_.push_back(static_cast<int8_t>(disorder(tile, blank) - disorder(tile, target) +
                                               disorder(kBlank, target) - disorder(kBlank, blank)));
      }
    }
  }
}

}  // namespace gridrush::sliding
