#include "games/sparc/shapes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace gridrush::sparc {
namespace {

constexpr int kSpan = 4;
constexpr int kBlockBits = kSpan * kSpan;
constexpr const char* kActivity = "on a region crowded with shapes";

// Copies of one shape, pushed into the top left corner.
struct Piece {
  Mask blocks;
  int width;
  int height;
  int copies;

  static Piece of(Mask cells) {
    Mask columns = 0;
    for (Mask rows = cells; rows != 0; rows >>= kRow) columns |= rows & 0xFF;
    const int left = std::countr_zero(columns);
    const Mask blocks = cells >> (std::countr_zero(cells) / kRow * kRow + left);
    return {blocks, static_cast<int>(std::bit_width(columns)) - left,
            (static_cast<int>(std::bit_width(blocks)) + kRow - 1) / kRow, 1};
  }

  // Where its top left corner may lie.
  Mask corners(const Board& board) const {
    if (width > board.width || height > board.height) return 0;
    return rectangle(board.width - width + 1, board.height - height + 1);
  }
};

Mask blocks_of(uint32_t id) {
  Mask blocks = 0;
  for (uint32_t rest = id % (1U << kBlockBits); rest != 0; rest &= rest - 1) {
    const int block = std::countr_zero(rest);
    blocks |= bit(block % kSpan * kRow + block / kSpan);
  }
  return blocks;
}

// Equal shapes are kept together, so that no search tries them in every order.
class Pieces {
 public:
  Pieces(const Board& board, Mask symbols) {
    for (; symbols != 0; symbols &= symbols - 1) {
      const Piece piece = Piece::of(blocks_of(board.symbols[std::countr_zero(symbols)].value()));
      const std::span<Piece> known = all();
      const auto same = std::ranges::find(known, piece.blocks, &Piece::blocks);
      if (same != known.end()) {
        ++same->copies;
      } else {
        pieces_[count_++] = piece;
      }
    }
  }

  std::span<Piece> all() { return {pieces_.data(), count_}; }

 private:
  std::array<Piece, kMaxSide * kMaxSide> pieces_;
  size_t count_ = 0;
};

// How many polys each cell still needs, as the binary digits of 64 counters.
struct Demand {
  std::array<Mask, 6> digits{};

  Mask cells() const {
    Mask any = 0;
    for (const Mask digit : digits) any |= digit;
    return any;
  }

  Demand plus(Mask carry) const { return rippled(carry, 0); }
  Demand minus(Mask borrow) const { return rippled(borrow, ~Mask{0}); }

 private:
  Demand rippled(Mask carry, Mask invert) const {
    Demand result = *this;
    for (Mask& digit : result.digits) {
      const Mask next = (digit ^ invert) & carry;
      digit ^= carry;
      carry = next;
    }
    return result;
  }
};

class Tiling {
 public:
  Tiling(const Board& board, Mask region, Budget& budget)
      : board_(board),
        budget_(budget),
        polys_(board, board.polys & region),
        ylops_(board, board.ylops & region) {}

  bool exists(Mask target) {
    const auto too_big = [&](const Piece& piece) { return piece.corners(board_) == 0; };
    if (std::ranges::any_of(polys_.all(), too_big) || std::ranges::any_of(ylops_.all(), too_big)) {
      return false;
    }
    return lay_ylops(Demand{}.plus(target), ylops_.all(), 0, ~Mask{0});
  }

 private:
  // Each copy of a ylop lies at or after the one before, which `allowed` keeps track of.
  bool lay_ylops(const Demand& demand, std::span<const Piece> ylops, int laid, Mask allowed) {
    if (ylops.empty()) return lay_polys(demand);
    const Piece& ylop = ylops.front();
    if (laid == ylop.copies) return lay_ylops(demand, ylops.subspan(1), 0, ~Mask{0});
    for (Mask corners = ylop.corners(board_) & allowed; corners != 0; corners &= corners - 1) {
      budget_.spend(1, kActivity);
      const Demand raised = demand.plus(ylop.blocks << std::countr_zero(corners));
      if (lay_ylops(raised, ylops, laid + 1, corners)) return true;
    }
    return false;
  }

  // The first cell in demand can only be covered by the first block of some poly.
  bool lay_polys(const Demand& demand) {
    const Mask wanted = demand.cells();
    if (wanted == 0) return true;
    budget_.spend(polys_.all().size(), kActivity);
    for (Piece& poly : polys_.all()) {
      const int corner = std::countr_zero(wanted) - std::countr_zero(poly.blocks);
      if (poly.copies == 0 || corner < 0 || (poly.corners(board_) & bit(corner)) == 0) continue;
      const Mask covered = poly.blocks << corner;
      if ((covered & ~wanted) != 0) continue;
      --poly.copies;
      if (lay_polys(demand.minus(covered))) return true;
      ++poly.copies;
    }
    return false;
  }

  const Board& board_;
  Budget& budget_;
  Pieces polys_;
  Pieces ylops_;
};

}  // namespace

uint32_t shape_id(Mask cells) {
  const Piece piece = Piece::of(cells);
  if (piece.width > kSpan || piece.height > kSpan) return 0;
  uint32_t id = 0;
  for (Mask rest = piece.blocks; rest != 0; rest &= rest - 1) {
    const int block = std::countr_zero(rest);
    id |= 1U << (block % kRow * kSpan + block / kRow);
  }
  // The dataset leaves the first column empty.
  return piece.width < kSpan ? id << kSpan : id;
}

int block_count(const Board& board, Mask symbols) {
  int blocks = 0;
  for (; symbols != 0; symbols &= symbols - 1) {
    blocks += std::popcount(board.symbols[std::countr_zero(symbols)].value() % (1U << kBlockBits));
  }
  return blocks;
}

bool shapes_fit(const Board& board, Mask region, Budget& budget) {
  const int net =
      block_count(board, board.polys & region) - block_count(board, board.ylops & region);
  if (net != 0 && net != std::popcount(region)) return false;
  return Tiling(board, region, budget).exists(net == 0 ? 0 : region);
}

double worst_shape_steps(const Board& board) {
  // Each level of either search has no more nodes than the last level would have if nothing were
  // cut: one for each way to lay the ylops and each order of the polys.
  double leaves = 1;
  Pieces ylops(board, board.ylops);
  for (const Piece& ylop : ylops.all()) {
    const int places = std::max(1, std::popcount(ylop.corners(board)));
    for (int copy = 1; copy <= ylop.copies; ++copy) leaves = leaves * (places + copy - 1) / copy;
  }
  int laid = 0;
  Pieces polys(board, board.polys);
  for (const Piece& poly : polys.all()) {
    for (int copy = 1; copy <= poly.copies; ++copy) leaves = leaves * ++laid / copy;
  }
  return leaves * (std::popcount(board.ylops) + laid * static_cast<double>(polys.all().size()));
}

}  // namespace gridrush::sparc
