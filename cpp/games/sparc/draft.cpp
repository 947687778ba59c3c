// Each draw has a statement to itself, because compilers order a call's arguments differently.
#include "games/sparc/draft.hpp"

#include <bit>
#include <span>

#include "games/sparc/line.hpp"
#include "games/sparc/rules.hpp"
#include "games/sparc/shapes.hpp"

namespace gridrush::sparc {
namespace {

constexpr int kProposals = 12;
constexpr int kLargestTiledRegion = 10;
constexpr int kCrampedRoom = 6;
// The chance that a poly of one to five blocks is kept. Cutting up a region leaves many scraps.
constexpr std::array kKeptPercent{15U, 35U, 70U, 100U, 100U};
// Four sides are there for many draws because few lines have them.
constexpr std::array kTriangleSides{1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 4, 4, 4, 4, 4, 4, 4};
constexpr std::array kPolyBlocks{2, 3, 3, 4, 4, 4, 5, 5};
constexpr std::array kPaletteSizes{1U, 1U, 2U, 2U, 2U, 3U, 3U, 4U, 6U, 8U};

Mask cells_touching(Position at) {
  Marks marks;
  marks.add(at);
  return (marks.edges | Edges::at_nodes(marks.nodes)).per_cell().at_least[1];
}

}  // namespace

Draft::Draft(int width, int height, Style style, Rng& rng)
    : rng_(rng), style_(style), board_(Board::blank(width, height)) {
  const int room = style == Style::kCramped ? kCrampedRoom : width * height;
  const Line line = random_line(width, height, room, rng_);
  board_.start = line.start;
  board_.end = line.end;
  path_ = line.path;
  rng_.shuffle(std::span<int>(palette_));
  palette_size_ =
      style == Style::kTypical ? kPaletteSizes[rng_.below(kPaletteSizes.size())] : kColours;
}

bool Draft::add(Kind kind) {
  if (kind == Kind::kDot || kind == Kind::kGap) return put_on_line(kind);
  const Board before = board_;
  for (int proposal = 0; proposal < kProposals; ++proposal) {
    // A region gets its shapes all at once and has at most one ylop, so the verdict is quick.
    Budget budget = Budget::unwatched();
    if (propose(kind) && is_solution(board_, path_, budget)) return true;
    board_ = before;
  }
  return false;
}

bool Draft::put_on_line(Kind kind) {
  std::array<Position, kMostPositions> places;
  uint32_t count = 0;
  for (int y = 0; y <= 2 * board_.height; ++y) {
    for (int x = 0; x <= 2 * board_.width; ++x) {
      const Position at{x, y};
      if (board_.token(at).kind() != Kind::kPlain) continue;
      if (kind == Kind::kDot ? path_.has(at) : !at.is_node() && !path_.has(at))
        places[count++] = at;
    }
  }
  if (count > 0) board_.put(places[rng_.below(count)], Token::of(kind));
  return count > 0;
}

// Puts symbols that the path is likely to obey; the checker has the last word.
bool Draft::propose(Kind kind) {
  if (kind == Kind::kTriangle) {
    const int sides = kTriangleSides[rng_.below(kTriangleSides.size())];
    const Mask cells = path_.edges.per_cell().exactly(sides) & board_.cells;
    return put_symbol(cells, Token::of(kind, any_colour(), sides));
  }
  const Mask cell = any_of(board_.cells & ~board_.occupied());
  if (cell == 0) return false;
  const Mask region = cell_links(board_.cells, path_.edges).flood(cell);
  if (kind == Kind::kPoly || kind == Kind::kYlop) return put_shapes(region, kind == Kind::kYlop);

  const int colour = any_colour();
  put_symbol(cell, Token::of(kind, colour));
  const bool needs_partner = kind == Kind::kStar && (board_.colours[colour - 1] & region) == cell;
  return !needs_partner || put_symbol(region, Token::of(kind, colour));
}

// Cuts the region into polys. A ylop lies next to the region, and the polys cover it as well.
bool Draft::put_shapes(Mask region, bool with_ylop) {
  if ((region & board_.shapes()) != 0 || std::popcount(region) > kLargestTiledRegion) return false;
  const auto put_shape = [&](Kind kind, Mask blocks) {
    const Mask by_start = region & cells_touching(board_.start) & ~board_.occupied();
    const bool first = style_ == Style::kCramped && kind == Kind::kPoly && by_start != 0;
    return put_symbol(first ? by_start : region, Token::of(kind, any_colour(), shape_id(blocks)));
  };
  Mask uncovered = region;
  if (with_ylop) {
    const Mask outside = board_.cells & ~region;
    const Mask seed = any_of(cell_links(board_.cells, {}).neighbours(region) & outside);
    if (seed == 0) return false;
    const Mask ylop = grow_shape(seed, outside, 1 + static_cast<int>(rng_.below(3)));
    if (!put_shape(Kind::kYlop, ylop)) return false;
    uncovered |= ylop;
  }
  while (uncovered != 0) {
    const int blocks = kPolyBlocks[rng_.below(kPolyBlocks.size())];
    const Mask poly = grow_shape(lowest(uncovered), uncovered, blocks);
    if (rng_.below(100) >= kKeptPercent[std::popcount(poly) - 1]) return false;
    if (!put_shape(Kind::kPoly, poly)) return false;
    uncovered &= ~poly;
  }
  return true;
}

bool Draft::put_symbol(Mask among, Token token) {
  const Mask cell = any_of(among & ~board_.occupied());
  if (cell != 0) board_.put(cell_at(std::countr_zero(cell)), token);
  return cell != 0;
}

Mask Draft::grow_shape(Mask seed, Mask within, int blocks) {
  const Links links = cell_links(within, {});
  Mask shape = seed;
  for (int block = 1; block < blocks; ++block) {
    const Mask grown = shape | any_of(links.neighbours(shape) & ~shape);
    if (shape_id(grown) != 0) shape = grown;
  }
  return shape;
}

Mask Draft::any_of(Mask cells) {
  for (uint32_t skip = rng_.below(std::popcount(cells)); skip > 0; --skip) cells &= cells - 1;
  return lowest(cells);
}

int Draft::any_colour() { return palette_[rng_.below(palette_size_)]; }

}  // namespace gridrush::sparc
