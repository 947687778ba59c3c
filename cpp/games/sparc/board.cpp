#include "games/sparc/board.hpp"

#include <stdexcept>

namespace gridrush::sparc {
namespace {

constexpr size_t kWord = 4;

// Python names a record's faults. These checks only keep stray bytes from corrupting memory.
void require(bool condition) {
  if (!condition) throw std::invalid_argument("these bytes are not a packed SPaRC board");
}

uint32_t take_word(std::string_view& bytes) {
  require(bytes.size() >= kWord);
  uint32_t word = 0;
  for (size_t i = 0; i < kWord; ++i) word |= uint32_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
  bytes.remove_prefix(kWord);
  return word;
}

void append_word(std::string& bytes, uint32_t word) {
  for (size_t i = 0; i < kWord; ++i) bytes.push_back(static_cast<char>(word >> (8 * i)));
}

bool may_stand(Token token, Position at) {
  const Kind kind = token.kind();
  if (kind < Kind::kSquare) {
    return at.is_cell() == (kind == Kind::kEmpty) && !(kind == Kind::kGap && at.is_node());
  }
  if (!at.is_cell() || token.colour() < 1 || token.colour() > kColours) return false;
  if (kind == Kind::kTriangle) return token.value() >= 1 && token.value() <= 4;
  return kind < Kind::kTriangle || (kind <= Kind::kYlop && (token.value() & 0xFFFF) != 0);
}

}  // namespace

Board Board::blank(int width, int height) {
  require(width >= 1 && width <= kMaxSide && height >= 1 && height <= kMaxSide);
  Board board;
  board.width = width;
  board.height = height;
  board.start = board.end = {-1, -1};
  board.cells = rectangle(width, height);
  board.symbols.fill(Token::of(Kind::kEmpty));
  return board;
}

Board Board::unpack(std::string_view bytes) {
  const auto columns = static_cast<int>(take_word(bytes));
  Board board = blank(columns, static_cast<int>(take_word(bytes)));
  for (int y = 0; y <= 2 * board.height; ++y) {
    for (int x = 0; x <= 2 * board.width; ++x) {
      const Token token{take_word(bytes)};
      require(may_stand(token, {x, y}));
      board.put({x, y}, token);
    }
  }
  require(bytes.empty() && board.on_border(board.start) && board.on_border(board.end));
  return board;
}

std::string Board::pack() const {
  std::string bytes;
  append_word(bytes, width);
  append_word(bytes, height);
  for (int y = 0; y <= 2 * height; ++y) {
    for (int x = 0; x <= 2 * width; ++x) append_word(bytes, token({x, y}).code);
  }
  return bytes;
}

void Board::put(Position at, Token token) {
  const Mask cell = bit(at.index());
  // clang-format off
  switch (token.kind()) {
    case Kind::kPlain:
    case Kind::kEmpty: return;
    case Kind::kDot: dots.add(at); return;
    case Kind::kGap: gaps.add(at); return;
    case Kind::kStart: start = at; return;
    case Kind::kEnd: end = at; return;
    case Kind::kSquare: squares |= cell; break;
    case Kind::kStar: stars |= cell; break;
    case Kind::kTriangle: triangles[token.value() - 1] |= cell; break;
    case Kind::kPoly: polys |= cell; break;
    case Kind::kYlop: ylops |= cell; break;
  }
  // clang-format on
  colours[token.colour() - 1] |= cell;
  symbols[at.index()] = token;
}

Token Board::token(Position at) const {
  if (at.is_cell()) return symbols[at.index()];
  if (at == start) return Token::of(Kind::kStart);
  if (at == end) return Token::of(Kind::kEnd);
  if (dots.has(at)) return Token::of(Kind::kDot);
  return Token::of(gaps.has(at) ? Kind::kGap : Kind::kPlain);
}

}  // namespace gridrush::sparc
