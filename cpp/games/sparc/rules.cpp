#include "games/sparc/rules.hpp"

#include <cstdlib>

#include "games/sparc/shapes.hpp"

namespace gridrush::sparc {
namespace {

Marks missed_dots(const Board& board, const Marks& path) {
  return {board.dots.nodes & ~path.nodes, board.dots.edges - path.edges};
}

Mask wrong_triangles(const Board& board, const Marks& path) {
  const Tally sides = path.edges.per_cell();
  Mask wrong = 0;
  for (int wanted = 1; wanted <= 4; ++wanted) {
    wrong |= board.triangles[wanted - 1] & ~sides.exactly(wanted);
  }
  return wrong;
}

Mask misfit_shapes(const Board& board, Mask region, Budget& budget) {
  const Mask shapes = board.shapes() & region;
  return shapes == 0 || shapes_fit(board, region, budget) ? 0 : shapes;
}

// Calls `holds` on each region that has something to judge, until it returns false.
template <class Holds>
bool all_regions(const Board& board, const Marks& path, Holds holds) {
  const Links links = cell_links(board.cells, path.edges);
  for (Mask left = board.region_symbols(); left != 0;) {
    const Mask region = links.flood(lowest(left));
    if (!holds(region)) return false;
    left &= ~region;
  }
  return true;
}

// Adds a position to the path, or names the rule that forbids it.
std::string_view extend(const Board& board, Marks& path, Position to) {
  if (!board.contains(to)) return "off_board";
  if (to.is_cell()) return "cell";
  if (board.gaps.has(to)) return "gap";
  if (path.has(to)) return "revisit";
  path.add(to);
  return {};
}

bool adjacent(Position a, Position b) {
  return std::abs(int64_t{a.x} - b.x) + std::abs(int64_t{a.y} - b.y) == 1;
}

}  // namespace

Edges between_colours(const Board& board) {
  const Links touching = cell_links(board.squares, {});
  Links alike;
  for (const Mask colour : board.colours) {
    const Links links = cell_links(board.squares & colour, {});
    alike = {alike.right | links.right, alike.below | links.below};
  }
  return {(touching.below & ~alike.below) << kRow, (touching.right & ~alike.right) << 1};
}

bool region_holds(const Board& board, Mask region, Budget& budget) {
  return mixed_squares(board, region) == 0 && unpaired_stars(board, region) == 0 &&
         misfit_shapes(board, region, budget) == 0;
}

bool line_holds(const Board& board, const Marks& path) {
  return missed_dots(board, path) == Marks{} && wrong_triangles(board, path) == 0;
}

bool is_solution(const Board& board, const Marks& path, Budget& budget) {
  return line_holds(board, path) &&
         all_regions(board, path, [&](Mask region) { return region_holds(board, region, budget); });
}

std::optional<Marks> trace(const Board& board, std::string_view moves) {
  Marks path;
  Position head = board.start;
  path.add(head);
  for (const char move : moves) {
    head = moved(head, move);
    if (!extend(board, path, head).empty()) return std::nullopt;
  }
  if (head != board.end) return std::nullopt;
  return path;
}

std::vector<Violation> violations(const Board& board, std::span<const Position> path) {
  if (path.empty()) return {{"start", board.start}, {"end", board.end}};
  std::vector<Violation> found;
  Marks marks;
  if (path.front() != board.start) found.push_back({"start", path.front()});
  for (size_t i = 0; i < path.size(); ++i) {
    if (i > 0 && !adjacent(path[i - 1], path[i])) found.push_back({"jump", path[i]});
    const std::string_view broken = extend(board, marks, path[i]);
    if (!broken.empty()) found.push_back({broken, path[i]});
  }
  if (path.back() != board.end) found.push_back({"end", path.back()});
  if (!found.empty()) return found;

  const auto report = [&](std::string_view rule, Mask where, Position offset = {1, 1}) {
    for (; where != 0; where &= where - 1) {
      const Position corner = node_at(std::countr_zero(where));
      found.push_back({rule, {corner.x + offset.x, corner.y + offset.y}});
    }
  };
  const Marks missed = missed_dots(board, marks);
  report("dot", missed.nodes, {0, 0});
  report("dot", missed.edges.across, {1, 0});
  report("dot", missed.edges.down, {0, 1});
  report("triangle", wrong_triangles(board, marks));
  Budget budget(kCheckBudget);
  all_regions(board, marks, [&](Mask region) {
    report("square", mixed_squares(board, region));
    report("star", unpaired_stars(board, region));
    const Mask misfits = misfit_shapes(board, region, budget);
    report("poly", misfits & board.polys);
    report("ylop", misfits & board.ylops);
    return true;
  });
  return found;
}

}  // namespace gridrush::sparc
