// A walk that stops on first meeting the end is usually short, and so is the puzzle drawn around
// it. Here the line starts out along the border and is then pushed across one cell at a time. That
// Markov chain reaches every line between the two ends, and most of those are long.
//
// Each draw has a statement to itself, because compilers order a call's arguments differently.
#include "games/sparc/line.hpp"

#include <bit>

namespace gridrush::sparc {
namespace {

constexpr int kPushesPerCell = 40;
// The chance, in percent, that a push which shortens the line is made.
constexpr uint32_t kShorteningPercent = 57;
// Some lines only ever shrink, since the direct way solves a few of the dataset's puzzles too.
constexpr uint32_t kTautPercent = 3;
constexpr uint32_t kEdgeTipPercent = 46;
// The chance that the way round the border to the end is the mean of two draws, so seldom short.
constexpr uint32_t kFarEndPercent = 70;

// The border's positions, clockwise from the top left. Even numbers are nodes.
class Border {
 public:
  Border(int width, int height) : right_(2 * width), bottom_(2 * height) {}

  int size() const { return 2 * (right_ + bottom_); }

  Position operator[](int number) const {
    const int along = (number + size()) % size();
    if (along < right_) return {along, 0};
    if (along < right_ + bottom_) return {right_, along - right_};
    if (along < 2 * right_ + bottom_) return {2 * right_ + bottom_ - along, bottom_};
    return {0, size() - along};
  }

 private:
  int right_;
  int bottom_;
};

// Swaps the sides of a cell that the line uses for those that it does not, if that leaves one line.
bool push(Edges& line, Mask cell, Mask tips, bool taut, Rng& rng) {
  const Edges sides = Edges::around_cells(cell);
  const Edges used = line & sides;
  const Edges unused = sides - line;
  // With no side or two opposite ones, the swap would split off a loop.
  if (!used.any() || used == Edges{sides.across, 0} || used == Edges{0, sides.down}) return false;
  const Edges pushed = (line - sides) | unused;
  const Tally meeting = pushed.per_node();
  if ((meeting.at_least[3] | (meeting.at_least[2] & tips)) != 0) return false;
  const int growth = std::popcount(unused.across) + std::popcount(unused.down) - 2;
  if (taut ? growth > 0 : growth < 0 && rng.below(100) >= kShorteningPercent) return false;
  line = pushed;
  return true;
}

// A tip is the line's last node, or a free edge of the border next to that node.
Position place_tip(const Border& border, int node, Marks& path, Rng& rng) {
  if (rng.below(100) >= kEdgeTipPercent) return border[node];
  const int side = rng.below(2) == 0 ? 1 : -1;
  for (const Position edge : {border[node + side], border[node - side]}) {
    if (path.has(edge)) continue;
    path.add(edge);
    return edge;
  }
  return border[node];
}

}  // namespace

Line random_line(int width, int height, int room, Rng& rng) {
  const Border border(width, height);
  const auto nodes = static_cast<uint32_t>(border.size() / 2);
  const int first = 2 * static_cast<int>(rng.below(nodes));
  uint32_t apart = rng.below(nodes - 1);
  if (rng.below(100) < kFarEndPercent) apart = (apart + rng.below(nodes)) / 2;
  if (room < width * height) apart %= 3;  // So that the cells reach from end to end.
  const int last = first + 2 + 2 * static_cast<int>(apart);
  Line line;
  for (int edge = first + 1; edge < last; edge += 2) line.path.add(border[edge]);

  const Mask tips = bit(border[first].index()) | bit(border[last].index());
  const bool taut = rng.below(100) < kTautPercent;
  Mask enclosed = 0;
  for (int pushes = kPushesPerCell * width * height; pushes > 0; --pushes) {
    const uint32_t row = rng.below(height);
    const uint32_t column = rng.below(width);
    const Mask cell = bit(static_cast<int>(kRow * row + column));
    if (std::popcount(enclosed ^ cell) > room) continue;
    if (push(line.path.edges, cell, tips, taut, rng)) enclosed ^= cell;
  }
  line.path.nodes = line.path.edges.per_node().at_least[1];
  line.start = place_tip(border, first, line.path, rng);
  line.end = place_tip(border, last, line.path, rng);
  return line;
}

}  // namespace gridrush::sparc
