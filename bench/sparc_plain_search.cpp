// The yardstick for the solver: a plain bitboard search with four cuts (sealed regions,
// reachability, triangles, and edges between squares of two colours), on the core's rule checker.
// Reads packed boards in hexadecimal, one a line, and prints the solutions found and the seconds.
#include <chrono>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>

#include "games/sparc/rules.hpp"

namespace {

using namespace gridrush::sparc;

class PlainSearch {
 public:
  explicit PlainSearch(const Board& board)
      : board_(board), needed_(board.dots.edges | between_colours(board)) {
    if (!board.end.is_node()) last_.add(board.end);
    exits_ = board.end.is_node() ? bit(board.end.index()) : last_.edges.per_node().at_least[1];
    usable_ = Edges::around_cells(board.cells) - board.gaps.edges;
  }

  size_t count(Marks path, Position head) {
    path.add(head);
    if (head == board_.end) return line_holds(board_, path) && regions_hold(path, {}) ? 1 : 0;
    if (head.is_node() && is_cut(path, head)) return 0;
    size_t found = 0;
    for (const char move : kMoves) {
      const Position next = moved(head, move);
      if (board_.walkable(next) && !path.has(next)) found += count(path, next);
    }
    return found;
  }

 private:
  bool is_cut(const Marks& path, Position head) {
    const Mask free = ~path.nodes | bit(head.index());
    Edges open =
        (usable_ - path.edges - last_.edges) & Edges{free & free >> 1, free & free >> kRow};
    const Mask reach = Links{open.across, open.down}.flood(bit(head.index()));
    open = open & Edges{reach, reach};
    if ((reach & exits_) == 0 || (board_.dots.nodes & ~path.nodes & ~reach) != 0) return true;
    if ((needed_ - path.edges - open).any()) return true;
    const Tally drawn = (path.edges | last_.edges).per_cell();
    const Tally possible = (path.edges | last_.edges | open).per_cell();
    for (int wanted = 1; wanted <= 4; ++wanted) {
      const Mask wrong = drawn.at_least[wanted + 1] | ~possible.at_least[wanted];
      if ((board_.triangles[wanted - 1] & wrong) != 0) return true;
    }
    return board_.on_border(head) && !regions_hold(path, open);
  }

  // Judges the regions that no open edge touches.
  bool regions_hold(const Marks& path, Edges open) {
    const Links links = cell_links(board_.cells, path.edges);
    for (Mask left = board_.region_symbols(); left != 0;) {
      const Mask region = links.flood(lowest(left));
      left &= ~region;
      if ((Edges::around_cells(region) & open).any()) continue;
      const auto [entry, is_new] = verdicts_.try_emplace(region);
      if (is_new) entry->second = region_holds(board_, region, budget_);
      if (!entry->second) return false;
    }
    return true;
  }

  const Board& board_;
  Edges needed_;
  Edges usable_;
  Marks last_;
  Mask exits_;
  Budget budget_ = Budget::unwatched();
  std::unordered_map<Mask, bool> verdicts_;
};

}  // namespace

int main() {
  std::vector<Board> boards;
  for (std::string hex; std::cin >> hex;) {
    std::string bytes;
    for (size_t i = 0; i < hex.size(); i += 2) {
      bytes.push_back(static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16)));
    }
    boards.push_back(Board::unpack(bytes));
  }
  const auto start = std::chrono::steady_clock::now();
  size_t found = 0;
  for (const Board& board : boards) found += PlainSearch(board).count({}, board.start);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::cout << found << ' ' << taken.count() << '\n';
}
