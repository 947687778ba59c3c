#include "games/sliding/expert.hpp"

#include <algorithm>
#include <bitset>
#include <numeric>

#include "engine/thread_pool.hpp"

namespace gridrush::sliding {
namespace {

constexpr uint8_t kAtGoal = kSlides;
constexpr uint8_t kUnreached = kSlides + 1;
constexpr size_t kMaxCells = size_t{kMaxSide} * kMaxSide;

std::vector<int> rectangle(const Frame& frame, int top, int left, int height, int width) {
  std::vector<int> cells;
  for (int row = top; row < top + height; ++row) {
    for (int column = left; column < left + width; ++column) {
      cells.push_back(row * frame.width + column);
    }
  }
  return cells;
}

}  // namespace

// Numbers the placements of distinct pieces in the region from zero up.
template <class Count>
std::optional<size_t> Expert::Stage::rank(const Places& places, Count pieces) const {
  size_t index = 0;
  for (size_t piece = 0; piece < pieces; ++piece) {
    const int slot = slots_[places[piece]];
    if (slot < 0) return std::nullopt;
    int taken_before = 0;
    for (size_t earlier = 0; earlier < piece; ++earlier) {
      taken_before += places[earlier] < places[piece];
    }
    index = index * (size_ - piece) + static_cast<size_t>(slot - taken_before);
  }
  return index;
}

// A breadth-first search outwards from the goals, which stores the way back.
Expert::Stage::Stage(const Frame& frame, const Cells& region, const Cells& homes,
                     const std::vector<Places>& goals)
    : pieces_{kBlank}, slots_(frame.cells(), -1), size_(region.size()) {
  check_interrupt();
  for (const int home : homes) pieces_.push_back(static_cast<uint8_t>(home + 1));
  for (size_t slot = 0; slot < size_; ++slot) slots_[region[slot]] = static_cast<int16_t>(slot);
  size_t placements = 1;
  for (size_t piece = 0; piece < pieces_.size(); ++piece) placements *= size_ - piece;
  moves_.assign(placements, kUnreached);

  std::vector<Places> queue;
  const auto reach = [&](const Places& places, uint8_t way_back) {
    const std::optional<size_t> index = rank(places, pieces_.size());
    if (!index || moves_[*index] != kUnreached) return;
    moves_[*index] = way_back;
    queue.push_back(places);
  };
  for (const Places& goal : goals) reach(goal, kAtGoal);
  for (size_t head = 0; head < queue.size(); ++head) {
    for (uint8_t slide = 0; slide < kSlides; ++slide) {
      Places places = queue[head];
      const uint8_t blank = places[0];
      const int target = frame.blank_after(blank, slide);
      if (target < 0) continue;
      std::replace(places.begin(), places.begin() + std::ssize(pieces_),
                   static_cast<uint8_t>(target), blank);
      places[0] = static_cast<uint8_t>(target);
      reach(places, slide ^ 1);
    }
  }
}

std::optional<Slide> Expert::Stage::move(const uint8_t* cell_of_tile) const {
  const std::optional<size_t> index =
      with_constant<2, 3, kMaxPieces>(pieces_.size(), [&](auto pieces) {
        Places places{};
        for (size_t piece = 0; piece < pieces; ++piece)
          places[piece] = cell_of_tile[pieces_[piece]];
        return rank(places, pieces);
      });
  if (!index || moves_[*index] >= kSlides) return std::nullopt;
  return static_cast<Slide>(moves_[*index]);
}

Expert::Expert(const Frame& frame) : frame_(frame), ordinary_{frame.width, frame.height, false} {
  add_stages();
  for (int home = 0; home < frame.cells(); ++home) {
    const auto has_work = [=](const Stage& stage) { return stage.highest_tile() > home; };
    stages_done_.push_back(
        static_cast<size_t>(std::ranges::find_if(stages_, has_work) - stages_.begin()));
  }
  if (stages_done_.size() <= kMaxPieces) plan_every_board();
}

void Expert::plan_every_board() {
  std::vector<uint8_t> tiles(static_cast<size_t>(frame_.cells()));
  std::iota(tiles.begin(), tiles.end(), kBlank);
  size_t board = 0;
  do {
    if (board % 4 == 0) planned_.push_back(0);
    planned_.back() |= static_cast<uint8_t>(plan(tiles) << (board++ % 4 * 2));
  } while (std::ranges::next_permutation(tiles).found);
}

void Expert::add_stages() {
  const Frame& frame = frame_;
  const int width = frame.width;
  const int height = frame.height;
  Cells region = rectangle(frame, 0, 0, height, width);
  const auto finish = [&](const Frame& moves) {
    bring_home(moves, region, {region.begin(), region.end() - 1});
  };
  if (region.size() <= kMaxPieces) {
    finish(frame);
    return;
  }
  if (frame.is_line()) return;
  for (int row = 0; row + 2 < height; ++row) {
    for (int column = 0; column + 2 < width; ++column) {
      bring_home(ordinary_, region, {region.front()});
      region.erase(region.begin());
    }
    bring_pair_home(region, region[0], region[1], rectangle(frame, row, width - 2, 3, 2));
  }
  for (int column = 0; column + 2 < width; ++column) {
    bring_pair_home(region, region[0], region[0] + width,
                    rectangle(frame, height - 2, column, 2, 3));
  }
  finish(ordinary_);
}

void Expert::bring_home(const Frame& frame, const Cells& region, const Cells& homes) {
  Places goal{};
  std::ranges::transform(homes, goal.begin() + 1,
                         [](int cell) { return static_cast<uint8_t>(cell); });
  std::vector<Places> goals;
  for (const int blank : region) {
    goal[0] = static_cast<uint8_t>(blank);
    if (std::ranges::find(homes, blank) == homes.end()) goals.push_back(goal);
  }
  stages_.emplace_back(frame, region, homes, goals);
}

// The last tile of a line cannot go home without lifting the one before it. So the first goes
// home, the second and the blank join it in a window of six cells, and there both are settled.
void Expert::bring_pair_home(Cells& region, int first, int second, const Cells& window) {
  bring_home(ordinary_, window, {first, second});
  bring_home(ordinary_, region, {first});
  std::erase(region, first);
  std::vector<Places> goals;
  for (const int tile : window) {
    for (const int blank : tile == second ? region : window) {
      if (blank != tile) goals.push_back({static_cast<uint8_t>(blank), static_cast<uint8_t>(tile)});
    }
  }
  stages_.emplace_back(ordinary_, region, Cells{second}, goals);
  std::erase(region, second);
}

bool Expert::is_solvable(std::span<const uint8_t> tiles, int blank) const {
  std::bitset<kMaxCells> seen;
  bool odd = false;
  for (size_t start = 0; start < tiles.size(); ++start) {
    for (size_t cell = start; !seen[cell]; cell = static_cast<size_t>(frame_.home(tiles[cell]))) {
      seen[cell] = true;
      odd ^= cell != start;
    }
  }
  return frame_.is_solvable(odd, blank);
}

Slide Expert::plan(std::span<const uint8_t> tiles) const {
  std::array<uint8_t, kMaxCells> cell_of_tile;
  for (size_t cell = 0; cell < tiles.size(); ++cell) {
    cell_of_tile[tiles[cell]] = static_cast<uint8_t>(cell);
  }
  const int blank = cell_of_tile[kBlank];
  if (tiles.size() > kMaxPieces) {
    // Going round an edge of odd length is the one move that makes such a board solvable.
    if (frame_.circular && !frame_.is_line() && !is_solvable(tiles, blank)) {
      return frame_.width % 2 == 1 ? kLeft : kUp;
    }
    const Slide along = frame_.height == 1 ? kLeft : kUp;
    if (frame_.is_line() && frame_.blank_after(blank, along) >= 0) return along;
  }
  size_t home = 0;
  while (home + 1 < tiles.size() && tiles[home] == home + 1) ++home;
  for (const Stage& stage : std::span(stages_).subspan(stages_done_[home])) {
    if (const std::optional<Slide> slide = stage.move(cell_of_tile.data())) return *slide;
  }
  return frame_.height == 1 ? kRight : kDown;
}

}  // namespace gridrush::sliding
