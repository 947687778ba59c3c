#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/simd.hpp"
#include "games/sliding/frame.hpp"

namespace gridrush::sliding {

// Solves a board one move at a time, remembering nothing between moves. Up to nine cells it is
// optimal. Larger boards go row by row, and the last two rows column by column.
class Expert {
 public:
  explicit Expert(const Frame& frame);

  Slide move(std::span<const uint8_t> tiles) const {
    if (tiles.size() > kMaxPieces) return plan(tiles);
    const size_t board = with_constant<kMaxPieces>(
        tiles.size(), [&](auto cells) { return board_number(tiles.data(), cells); });
    return static_cast<Slide>(planned_[board / 4] >> (board % 4 * 2) & 3);
  }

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
    uint8_t highest_tile() const { return pieces_.back(); }

   private:
    template <class Count>
    std::optional<size_t> rank(const Places& places, Count pieces) const;

    std::vector<uint8_t> pieces_;
    std::vector<int16_t> slots_;  // Each cell's number within the region, or -1.
    size_t size_;
    std::vector<uint8_t> moves_;
  };

  // A board's place in dictionary order. Nibble `t` of `smaller` counts the tiles below `t` that
  // are still to come, which saves a loop over them.
  template <class Count>
  static size_t board_number(const uint8_t* tiles, Count cells) {
    uint64_t smaller = 0x876543210;
    size_t number = 0;
    for (size_t cell = 0; cell + 1 < cells; ++cell) {
      const int nibble = 4 * tiles[cell];
      number = number * (cells - cell) + (smaller >> nibble & 15);
      smaller -= uint64_t{0x111111110} << nibble;
    }
    return number;
  }

  Slide plan(std::span<const uint8_t> tiles) const;
  void add_stages();
  void plan_every_board();
  void bring_home(const Frame& frame, const Cells& region, const Cells& homes);
  void bring_pair_home(Cells& region, int first, int second, const Cells& window);
  bool is_solvable(std::span<const uint8_t> tiles, int blank) const;

  Frame frame_;
  Frame ordinary_;
  std::vector<Stage> stages_;  // The first that has a move gives it.
  // By the number of leading tiles that are home, how many stages have nothing left to do.
  std::vector<size_t> stages_done_;
  std::vector<uint8_t> planned_;  // Up to nine cells, `plan` of every board, in two bits each.
};

}  // namespace gridrush::sliding
