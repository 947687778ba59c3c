// A board of w x h cells is a lattice of (2w + 1) x (2h + 1) positions: nodes where both
// coordinates are even, cells where both are odd, and edges between. Each kind fits one 64-bit
// mask, in which a position's bit is that of the node at its top left: 8 * (y / 2) + x / 2.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace gridrush::sparc {

using Mask = uint64_t;

inline constexpr int kMaxSide = 7;
inline constexpr int kRow = 8;
inline constexpr int kMostPositions = (2 * kMaxSide + 1) * (2 * kMaxSide + 1);

constexpr Mask bit(int index) { return Mask{1} << (index & 63); }
constexpr Mask lowest(Mask mask) { return mask & (~mask + 1); }

constexpr Mask rectangle(int columns, int rows) {
  return ((bit(columns) - 1) * 0x0101010101010101) >> (kRow * (kRow - rows));
}

struct Position {
  int x = 0;
  int y = 0;

  constexpr bool is_node() const { return ((x | y) & 1) == 0; }
  constexpr bool is_cell() const { return (x & y & 1) != 0; }
  constexpr int index() const { return kRow * (y >> 1) + (x >> 1); }
  friend constexpr bool operator==(Position, Position) = default;
};

constexpr Position node_at(int index) { return {2 * (index % kRow), 2 * (index / kRow)}; }
constexpr Position cell_at(int index) { return {2 * (index % kRow) + 1, 2 * (index / kRow) + 1}; }

// A move is a letter, and a solution a string of them. Solutions are listed in this order.
inline constexpr std::array kMoves{'L', 'R', 'U', 'D'};

constexpr Position moved(Position from, char move) {
  return {from.x + (move == 'R') - (move == 'L'), from.y + (move == 'D') - (move == 'U')};
}

// Four masks added up bit by bit: `at_least[k]` has the bits that k or more of them have.
struct Tally {
  constexpr Tally(Mask a, Mask b, Mask c, Mask d)
      : at_least{~Mask{0},
                 a | b | c | d,
                 (a & b) | (c & d) | ((a | b) & (c | d)),
                 (a & b & (c | d)) | (c & d & (a | b)),
                 a & b & c & d,
                 0} {}

  constexpr Mask exactly(int count) const { return at_least[count] & ~at_least[count + 1]; }

  std::array<Mask, 6> at_least;
};

// A set of edges.
struct Edges {
  Mask across = 0;
  Mask down = 0;

  static constexpr Edges around_cells(Mask cells) {
    return {cells | cells << kRow, cells | cells << 1};
  }
  // May hold edges beyond the board, so it is only for intersecting.
  static constexpr Edges at_nodes(Mask nodes) {
    return {nodes | nodes >> 1, nodes | nodes >> kRow};
  }

  constexpr Tally per_cell() const { return {across, across >> kRow, down, down >> 1}; }
  constexpr Tally per_node() const { return {across, across << 1, down, down << kRow}; }
  constexpr bool any() const { return (across | down) != 0; }

  constexpr Edges operator|(Edges other) const {
    return {across | other.across, down | other.down};
  }
  constexpr Edges operator&(Edges other) const {
    return {across & other.across, down & other.down};
  }
  constexpr Edges operator-(Edges other) const {
    return {across & ~other.across, down & ~other.down};
  }
  friend constexpr bool operator==(Edges, Edges) = default;
};

// A set of nodes and edges, such as a path. Positions given to it must lie on the lattice and
// must not be cells.
struct Marks {
  Mask nodes = 0;
  Edges edges;

  constexpr bool has(Position at) const {
    const Mask kind = at.is_node() ? nodes : (at.x & 1) != 0 ? edges.across : edges.down;
    return (kind & bit(at.index())) != 0;
  }
  constexpr void add(Position at) { kind_of(at) |= bit(at.index()); }
  constexpr void remove(Position at) { kind_of(at) &= ~bit(at.index()); }
  friend constexpr bool operator==(const Marks&, const Marks&) = default;

 private:
  constexpr Mask& kind_of(Position at) {
    return at.is_node() ? nodes : (at.x & 1) != 0 ? edges.across : edges.down;
  }
};

// Which bits are linked to their neighbour on the right, and which to the one below.
struct Links {
  Mask right = 0;
  Mask below = 0;

  constexpr Mask neighbours(Mask from) const {
    return (from & right) << 1 | (from >> 1 & right) | (from & below) << kRow |
           (from >> kRow & below);
  }

  constexpr Mask flood(Mask from) const {
    for (Mask grown = from | neighbours(from); grown != from; grown |= neighbours(grown)) {
      from = grown;
    }
    return from;
  }
};

// Links each two of `cells` that share a side which is not in `walls`.
constexpr Links cell_links(Mask cells, Edges walls) {
  return {cells & (cells & ~walls.down) >> 1, cells & (cells & ~walls.across) >> kRow};
}

}  // namespace gridrush::sparc
