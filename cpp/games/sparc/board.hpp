#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "games/sparc/lattice.hpp"

namespace gridrush::sparc {

// The same numbers as `Kind` in gridrush/sparc/puzzles/tokens.py.
enum class Kind : uint8_t {
  kPlain,
  kEmpty,
  kDot,
  kGap,
  kStart,
  kEnd,
  kSquare,
  kStar,
  kTriangle,
  kPoly,
  kYlop
};

inline constexpr int kColours = 8;

// What stands at one position. Colours run from 1 (red, blue, yellow, green, black, purple,
// orange, white), and `value` is a triangle's count or a shape's id as written.
struct Token {
  uint32_t code = 0;

  static constexpr Token of(Kind kind, int colour = 0, uint32_t value = 0) {
    return {static_cast<uint32_t>(kind) | static_cast<uint32_t>(colour) << 4 | value << 8};
  }

  constexpr Kind kind() const { return static_cast<Kind>(code & 15); }
  constexpr int colour() const { return static_cast<int>(code >> 4 & 15); }
  constexpr uint32_t value() const { return code >> 8; }
};

// A puzzle without its solutions. It is trivially copyable, and everything that judges or solves
// takes it as const, so any number of threads may share one.
struct Board {
  int width = 0;
  int height = 0;
  Position start;
  Position end;
  Marks dots;
  Marks gaps;
  Mask cells = 0;
  Mask squares = 0;
  Mask stars = 0;
  Mask polys = 0;
  Mask ylops = 0;
  std::array<Mask, 4> triangles{};       // By the sides wanted, less one.
  std::array<Mask, kColours> colours{};  // The symbols of each colour, by colour less one.
  std::array<Token, kRow * kMaxSide> symbols{};

  static Board blank(int width, int height);

  // The packed form is `Puzzle.board` in Python: little-endian 32-bit words that give the width,
  // the height and then each token, row by row. Bytes that are no board throw `invalid_argument`.
  static Board unpack(std::string_view bytes);
  std::string pack() const;

  // Writes a token on a position that is still blank.
  void put(Position at, Token token);
  Token token(Position at) const;

  bool contains(Position at) const {
    return at.x >= 0 && at.y >= 0 && at.x <= 2 * width && at.y <= 2 * height;
  }
  bool on_border(Position at) const {
    return contains(at) && (at.x == 0 || at.y == 0 || at.x == 2 * width || at.y == 2 * height);
  }
  bool walkable(Position at) const { return contains(at) && !at.is_cell() && !gaps.has(at); }

  Mask shapes() const { return polys | ylops; }
  Mask triangle_cells() const { return triangles[0] | triangles[1] | triangles[2] | triangles[3]; }
  // The symbols that make a demand of their region.
  Mask region_symbols() const { return squares | stars | shapes(); }
  Mask occupied() const { return region_symbols() | triangle_cells(); }
};

}  // namespace gridrush::sparc
