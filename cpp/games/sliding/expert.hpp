#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "games/sliding/frame.hpp"

namespace gridrush::sliding {

// Solves a board one move at a time, remembering nothing between moves. Up to nine cells it is
// optimal. Larger boards go row by row, and the last two rows column by column.
class Expert {
 public:
  explicit Expert(const Frame& frame);
  Slide move(std::span<const uint8_t> tiles) const;

 private:
  static constexpr size_t kMaxPieces = 9;
  using Cells = std::vector<int>;
  // The cells of a stage's pieces, the blank first.
  using Places = std::array<uint8_t, kMaxPieces>;

  // The shortest way to bring a few tiles to a goal without leaving a region, for every placement
  // of those tiles and the blank.
  class Stage {
   public:
    Stage(const Frame& frame, const Cells& region, const Cells& homes,
          const std::vector<Places>& goals);
    // Nothing if the goal is reached, or cannot be from here.
    std::optional<Slide> move(const uint8_t* cell_of_tile) const;

   private:
    std::optional<size_t> rank(const Places& places) const;

    std::vector<uint8_t> pieces_;
    std::vector<int16_t> slots_;  // Each cell's number within the region, or -1.
    size_t size_;
    std::vector<uint8_t> moves_;
  };

  void bring_home(const Frame& frame, const Cells& region, const Cells& homes);
  void bring_pair_home(Cells& region, int first, int second, const Cells& window);
  bool is_solvable(std::span<const uint8_t> tiles, int blank) const;

  Frame frame_;
  Frame ordinary_;
  std::vector<Stage> stages_;  // The first that has a move gives it.
};

}  // namespace gridrush::sliding
