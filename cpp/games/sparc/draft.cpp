// Each draw has a statement to itself, because compilers order a call's arguments differently.
#include "games/sparc/draft.hpp"

#include <bit>
#include <span>

#include "games/sparc/rules.hpp"
#include "games/sparc/shapes.hpp"

namespace gridrush::sparc {
namespace {

constexpr int kProposals = 4;
constexpr int kLargestTiledRegion = 14;
constexpr std::array kPolyBlocks{2, 3, 3, 4, 4, 4, 5, 5};
constexpr std::array kPaletteSizes{1U, 1U, 2U, 2U, 2U, 3U, 3U, 4U, 6U, 8U};

}  // namespace

template <class Wanted>
std::vector<Position> Draft::line_positions(Wanted wanted) const {
  std::vector<Position> found;
  for (int y = 0; y <= 2 * board_.height; ++y) {
    for (int x = 0; x <= 2 * board_.width; ++x) {
      const Position at{x, y};
      if (wanted(at) && board_.token(at).kind() == Kind::kPlain) found.push_back(at);
    }
  }
  return found;
}

Draft::Draft(int width, int height, Rng& rng) : rng_(rng), board_(Board::blank(width, height)) {
  for (const Kind tip : {Kind::kStart, Kind::kEnd}) {
    const auto border = line_positions([&](Position at) { return board_.on_border(at); });
    board_.put(border[rng_.below(static_cast<uint32_t>(border.size()))], Token::of(tip));
  }
  Marks seen;
  wander(board_.start, seen);
  rng_.shuffle(std::span<int>(palette_));
  palette_size_ = kPaletteSizes[rng_.below(kPaletteSizes.size())];
}

// A depth-first search in random order that enters no position twice, so it takes linear time.
bool Draft::wander(Position from, Marks& seen) {
  seen.add(from);
  path_.add(from);
  if (from == board_.end) return true;
  auto moves = kMoves;
  rng_.shuffle(std::span<char>(moves));
  for (const char move : moves) {
    const Position to = moved(from, move);
    if (board_.walkable(to) && !seen.has(to) && wander(to, seen)) return true;
  }
  path_.remove(from);
  return false;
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
  const auto places = line_positions([&](Position at) {
    if (at.is_cell()) return false;
    return kind == Kind::kDot ? path_.has(at) : !at.is_node() && !path_.has(at);
  });
  if (places.empty()) return false;
  board_.put(places[rng_.below(static_cast<uint32_t>(places.size()))], Token::of(kind));
  return true;
}

// Puts symbols that the path is likely to obey; the checker has the last word.
bool Draft::propose(Kind kind) {
  const Mask cell = any_of(board_.cells & ~board_.occupied());
  if (cell == 0) return false;
  const Mask region = cell_links(board_.cells, path_.edges).flood(cell);
  if (kind == Kind::kPoly || kind == Kind::kYlop) return put_shapes(region, kind == Kind::kYlop);

  const int colour = any_colour();
  if (kind == Kind::kTriangle) {
    const Edges sides = path_.edges & Edges::around_cells(cell);
    const int count = std::popcount(sides.across) + std::popcount(sides.down);
    return count > 0 && put_symbol(cell, Token::of(kind, colour, count));
  }
  put_symbol(cell, Token::of(kind, colour));
  const bool needs_partner = kind == Kind::kStar && (board_.colours[colour - 1] & region) == cell;
  return !needs_partner || put_symbol(region, Token::of(kind, colour));
}

// Cuts the region into polys. A ylop lies next to the region, and the polys cover it as well.
bool Draft::put_shapes(Mask region, bool with_ylop) {
  if ((region & board_.shapes()) != 0 || std::popcount(region) > kLargestTiledRegion) return false;
  const auto put_shape = [&](Kind kind, Mask blocks) {
    return put_symbol(region, Token::of(kind, any_colour(), shape_id(blocks)));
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
