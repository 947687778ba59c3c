#pragma once

#include <string>
#include <thread>
#include <vector>

#include "games/sparc/deck.hpp"

namespace gridrush::sparc {

// Each puzzle's tree of solutions is grown by whichever thread asks first.
inline bool threads_share_a_deck() {
  Board board = Board::blank(3, 3);
  board.start = {0, 0};
  board.end = {6, 6};
  constexpr size_t kPuzzles = 64;
  const Puzzle unsearched(board, {"RRRRRRDDDDDD"});
  const Deck deck(std::vector(kPuzzles, unsearched), std::vector<std::string>(kPuzzles),
                  std::vector<uint8_t>(kPuzzles));
  const auto finds_all_solutions = [&] {
    size_t solutions = 0;
    for (size_t index = 0; index < kPuzzles; ++index) {
      deck.solve(index);
      solutions += deck.card(index).tree->solutions();
    }
    return solutions == 184 * kPuzzles;
  };
  bool other_found = false;
  std::thread batch([&] { deck.solve_all(3); });
  std::thread other([&] { other_found = finds_all_solutions(); });
  const bool this_found = finds_all_solutions();
  batch.join();
  other.join();
  return this_found && other_found;
}

}  // namespace gridrush::sparc
