#include "games/sparc/canonical.hpp"

#include <array>
#include <utility>

#include "games/sparc/shapes.hpp"

namespace gridrush::sparc {
namespace {

struct Disguise {
  bool mirror_x;
  bool mirror_y;
  bool transpose;
  bool backwards;

  Position of(Position at, Position far_corner) const {
    if (mirror_x) at.x = far_corner.x - at.x;
    if (mirror_y) at.y = far_corner.y - at.y;
    return transpose ? Position{at.y, at.x} : at;
  }

  uint32_t of_shape(uint32_t id) const {
    Mask cells = 0;
    for (int block = 0; block < 16; ++block) {
      const Position to = of({block / 4, block % 4}, {3, 3});
      if ((id >> block & 1) != 0) cells |= bit(kRow * to.y + to.x);
    }
    return shape_id(cells);
  }
};

std::string disguised(const Board& board, Disguise disguise) {
  const Position corner{2 * board.width, 2 * board.height};
  const Position size = disguise.transpose ? Position{corner.y, corner.x} : corner;
  std::array<Token, kMostPositions> tokens;
  for (int y = 0; y <= corner.y; ++y) {
    for (int x = 0; x <= corner.x; ++x) {
      const Position to = disguise.of({x, y}, corner);
      tokens[to.y * (size.x + 1) + to.x] = board.token({x, y});
    }
  }

  std::string form{static_cast<char>(size.x)};
  std::array<char, kColours> names{};  // Colours are numbered as they first appear.
  char named = 0;
  for (int index = 0; index < (size.x + 1) * (size.y + 1); ++index) {
    const Token token = tokens[index];
    Kind kind = token.kind();
    if (disguise.backwards && (kind == Kind::kStart || kind == Kind::kEnd)) {
      kind = kind == Kind::kStart ? Kind::kEnd : Kind::kStart;
    }
    form.push_back(static_cast<char>(kind));
    if (kind < Kind::kSquare) continue;
    // Only squares and stars look at colours.
    const int colour = token.colour() - 1;
    const bool matters = kind == Kind::kSquare || (board.colours[colour] & board.stars) != 0;
    if (matters && names[colour] == 0) names[colour] = ++named;
    const uint32_t value = kind >= Kind::kPoly ? disguise.of_shape(token.value()) : token.value();
    form +=
        {matters ? names[colour] : '\0', static_cast<char>(value), static_cast<char>(value >> 8)};
  }
  return form;
}

}  // namespace

std::string canonical_form(const Board& board) {
  std::string least = disguised(board, {});
  for (int bits = 1; bits < 16; ++bits) {
    const Disguise disguise{(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0};
    if (std::string form = disguised(board, disguise); form < least) least = std::move(form);
  }
  return least;
}

}  // namespace gridrush::sparc
