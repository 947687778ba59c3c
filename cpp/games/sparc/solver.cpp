// A depth-first search from node to node. After each move it works out which edges the rest of the
// path may still use and which it must, and judges each region as soon as its outline is certain.
#include "games/sparc/solver.hpp"

#include <array>
#include <bit>
#include <utility>

#include "engine/rng.hpp"
#include "games/sparc/rules.hpp"
#include "games/sparc/shapes.hpp"

namespace gridrush::sparc {
namespace {

// A move takes about as long as this many steps of the shape search.
constexpr uint64_t kStepsPerMove = 16;

struct Partial {
  Marks path;     // The end is in it from the start, if it is an edge.
  Edges open;     // What the rest of the path may use.
  Edges needed;   // What the rest of the path must use.
  Mask unjudged;  // The squares, stars and shapes whose regions may still change.
};

class Search {
 public:
  Search(const Board& board, size_t limit, Budget& budget)
      : board_(board), limit_(limit), budget_(budget) {}

  Solutions run() && {
    Partial first{{}, {}, board_.dots.edges | between_colours(board_), board_.region_symbols()};
    first.path.add(board_.start);
    if (board_.end.is_node()) {
      exits_ = bit(board_.end.index());
    } else {
      Marks last;
      last.add(board_.end);
      exits_ = last.edges.per_node().at_least[1];
      first.path.add(board_.end);
    }
    first.open = Edges::around_cells(board_.cells) - board_.gaps.edges - first.path.edges;
    if (board_.start.is_node()) {
      visit(first, board_.start);
    } else {
      for (const char move : kMoves) {
        const Position node = moved(board_.start, move);
        if (!board_.walkable(node)) continue;
        moves_.assign(1, move);
        visit(first, node);
      }
    }
    return std::move(solutions_);
  }

 private:
  void visit(Partial partial, Position node) {
    if (solutions_.size() >= limit_) return;
    budget_.spend(kStepsPerMove, "looking for solutions");
    partial.path.add(node);
    if (node == board_.end) return finish(partial);
    const Mask head = bit(node.index());
    if (!narrow(partial, head) || !judge_regions(partial)) return;

    const Edges here = Edges::at_nodes(head);
    const Edges forced = partial.needed & here;
    const Marks choices{0, forced.any() ? forced : partial.open};
    const size_t length = moves_.size();
    for (const char move : kMoves) {
      const Position edge = moved(node, move);
      if (edge == board_.end) {
        moves_.push_back(move);
        finish(partial);
      } else if (board_.contains(edge) && choices.has(edge)) {
        Partial next = partial;
        next.path.add(edge);
        next.open = next.open - here;
        next.needed = next.needed - next.path.edges;
        moves_.append(2, move);
        visit(next, moved(edge, move));
      }
      moves_.resize(length);
    }
  }

  void finish(Partial partial) {
    if (solutions_.size() >= limit_) return;
    // Regions were judged on the promise that the needed edges would be drawn.
    if (partial.needed.any() || !line_holds(board_, partial.path)) return;
    partial.open = {};
    if (!judge_regions(partial)) return;
    if (solutions_.size() == kMaxSolutions) {
      throw SearchLimit("it has more than " + std::to_string(kMaxSolutions) + " solutions");
    }
    solutions_.push_back(moves_);
  }

  // Closes edges that cannot be used and marks those that must be. False if no path is left.
  bool narrow(Partial& partial, Mask head) const {
    const Mask dots = board_.dots.nodes & ~partial.path.nodes;
    const Mask tips = head | exits_;
    Edges& open = partial.open;
    Edges& needed = partial.needed;
    for (;;) {
      const std::pair before{open, needed};
      if (board_.triangle_cells() != 0 && !apply_triangles(partial)) return false;

      // The path uses two edges of a node that it passes, and none of any other.
      const Tally may = open.per_node();
      const Tally must = needed.per_node();
      if ((must.at_least[3] | (must.at_least[2] & head)) != 0) return false;
      const Mask spent = must.at_least[2] | (must.at_least[1] & head);
      const Mask dead_ends = may.exactly(1) & ~tips;
      const Mask corridors = (dots | must.at_least[1]) & may.exactly(2) & ~tips;
      needed = needed | (open & Edges::at_nodes(corridors));
      open = open - Edges::at_nodes(dead_ends) - (Edges::at_nodes(spent) - needed);
      if ((needed - open).any()) return false;
      if (before == std::pair{open, needed}) break;
    }
    const Mask reach = Links{open.across, open.down}.flood(head);
    open = open & Edges{reach, reach};
    return (exits_ & reach) != 0 && (dots & ~reach) == 0 && !(needed - open).any();
  }

  bool apply_triangles(Partial& partial) const {
    const Tally certain = (partial.path.edges | partial.needed).per_cell();
    const Tally possible = (partial.path.edges | partial.open).per_cell();
    Mask broken = 0;
    Mask full = 0;
    Mask tight = 0;
    for (int wanted = 1; wanted <= 4; ++wanted) {
      const Mask triangles = board_.triangles[wanted - 1];
      broken |= triangles & (certain.at_least[wanted + 1] | ~possible.at_least[wanted]);
      full |= triangles & certain.at_least[wanted];
      tight |= triangles & ~possible.at_least[wanted + 1];
    }
    const Edges undecided = partial.open - partial.needed;
    partial.needed = partial.needed | (undecided & Edges::around_cells(tight));
    partial.open = partial.open - (undecided & Edges::around_cells(full));
    return broken == 0;
  }

  // Cells that no open edge parts will share a region. Such a group is judged in full once nothing
  // can join it, and until then on the faults that more cells cannot mend.
  bool judge_regions(Partial& partial) {
    const Links certain = cell_links(board_.cells, partial.path.edges | partial.open);
    const Links possible = cell_links(board_.cells, partial.path.edges | partial.needed);
    const Mask alone_and_open =
        possible.neighbours(board_.cells) & ~certain.neighbours(board_.cells);
    for (Mask left = partial.unjudged & ~alone_and_open; left != 0;) {
      const Mask group = certain.flood(lowest(left));
      left &= ~group;
      if ((possible.neighbours(group) & ~group) == 0) {
        if (!holds(group)) return false;
        partial.unjudged &= ~group;
      } else if (is_doomed(group, partial.unjudged)) {
        return false;
      }
    }
    return true;
  }

  bool is_doomed(Mask group, Mask unjudged) const {
    if (mixed_squares(board_, group) != 0 || unpaired_stars(board_, group, 1) != 0) return true;
    // Only a region whose ylops cancel all of its polys may be larger than its polys.
    return (group & board_.polys) != 0 &&
           std::popcount(group) > block_count(board_, unjudged & board_.polys) &&
           block_count(board_, group & board_.polys) > block_count(board_, unjudged & board_.ylops);
  }

  // The same regions come up again and again, so their verdicts are remembered.
  bool holds(Mask region) {
    auto& [known, verdict] = verdicts_[scramble(region) % verdicts_.size()];
    if (known != region) {
      verdict = region_holds(board_, region, budget_);
      known = region;
    }
    return verdict;
  }

  const Board& board_;
  size_t limit_;
  Budget& budget_;
  Mask exits_ = 0;  // The nodes at which the path may stop.
  std::string moves_;
  Solutions solutions_;
  std::array<std::pair<Mask, bool>, 512> verdicts_{};
};

}  // namespace

Solutions solve(const Board& board, size_t limit, Budget& budget) {
  return Search(board, limit, budget).run();
}

}  // namespace gridrush::sparc
