// The numbers here, in draft.cpp and in line.cpp are set so that the default puzzles resemble the
// dataset's. bench/sparc_hardness.py shows the two side by side.
//
// Each draw has a statement to itself, because compilers order a call's arguments differently.
#include "games/sparc/generator.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/rng.hpp"
#include "games/sparc/draft.hpp"
#include "games/sparc/solver.hpp"

namespace gridrush::sparc {
namespace {

constexpr int kAttempts = 1000;
// After this many, resembling the dataset gives way to finding any puzzle that meets the request.
constexpr int kChoosyAttempts = 300;
constexpr int kMostMisses = 12;
constexpr uint64_t kStepsPerSolve = 300'000;
constexpr uint64_t kStepsPerPuzzle = 30'000'000;
constexpr int kLevels = 5;
// Clues that are made to fit one line tend to fit no other, so some such puzzles are dropped.
constexpr uint32_t kKeptWithOneSolutionPercent = 70;

// How often each of `kClues` is added again, once the board has one of it.
constexpr std::array<size_t, kClues.size()> kRepeatWeights{5, 4, 9, 1, 5, 2, 1};

// What a side is drawn from, by level. With one list for all, a high level is mostly reached by
// crowding a small board, which has too few lines to choose from.
constexpr std::array<std::array<int, 14>, kLevels> kSides{{
    {2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 6},
    {2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 5, 6, 6, 6},
    {2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6},
    {2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6},
    {2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 5, 6, 6, 6},
}};

class Generator {
 public:
  Generator(const Recipe& recipe, uint64_t seed) : recipe_(recipe), rng_(Rng::seeded(seed)) {}

  std::optional<Generated> run() {
    const bool any_level = recipe_.level == 0;
    const int level = any_level ? 1 + static_cast<int>(rng_.below(kLevels)) : recipe_.level;
    for (int attempt = 0; attempt < kAttempts && spent_ < kStepsPerPuzzle; ++attempt) {
      const bool choosy = attempt < kChoosyAttempts && spent_ < kStepsPerPuzzle / 12;
      const int width = side(recipe_.width, level);
      const int height = side(recipe_.height, level);
      auto puzzle = any_level && !choosy ? build(width, height, 1, kLevels, false)
                                         : build(width, height, level, level, choosy);
      if (puzzle) return puzzle;
    }
    return std::nullopt;
  }

 private:
  std::optional<Generated> build(int width, int height, int easiest, int hardest, bool choosy) {
    const auto cells = static_cast<uint32_t>(width * height);
    const auto& levels = recipe_.levels.at(cells);
    const int highest = levels.back().at(std::min<size_t>(cells, levels.back().size() - 1));
    if (levels.front().front() > hardest || highest < easiest) return std::nullopt;

    Draft draft(width, height, choosy ? Draft::Style::kTypical : other_style(), rng_);
    std::vector<Kind> repeats;
    uint32_t kinds = 0;
    // Shapes come first, while their regions still have room for them.
    for (size_t i = kClues.size(); i-- > 0;) {
      if (rng_.below(100) >= recipe_.percent[i]) continue;
      kinds += draft.add(kClues[i]) ? 1 : 0;
      repeats.insert(repeats.end(), kRepeatWeights[i], kClues[i]);
    }
    if (kinds == 0) return std::nullopt;
    add_more(draft, repeats, rng_.below(kinds + 2 + cells / 5));

    // A small board has few lines, so only very few of them may be solutions.
    const size_t drawn = 1 + rng_.below(cells * cells * 27 / 100);
    const size_t most = choosy ? std::min(drawn, kMostGeneratedSolutions) : kMostGeneratedSolutions;
    for (int round = 0; spent_ < kStepsPerPuzzle && (!choosy || round < 4); ++round) {
      const int level = level_of(draft.board());
      if (level > hardest || (choosy && level < easiest)) break;
      auto solutions = level < easiest ? Solutions{} : few_solutions(draft.board(), most);
      if (choosy && solutions.size() == 1 && rng_.below(100) >= kKeptWithOneSolutionPercent) break;
      if (!solutions.empty()) return Generated{draft.board(), std::move(solutions)};
      // One clue hardly narrows the search on a large board.
      if (!add_more(draft, repeats, 1 + cells / 25)) break;
    }
    return std::nullopt;
  }

  Draft::Style other_style() {
    const auto allows = [&](Kind kind) {
      return recipe_.percent[std::ranges::find(kClues, kind) - kClues.begin()] > 0;
    };
    constexpr std::array kMetEarly{Kind::kDot, Kind::kGap, Kind::kSquare, Kind::kTriangle};
    const bool cramped =
        allows(Kind::kPoly) && std::ranges::none_of(kMetEarly, allows) && rng_.below(4) != 0;
    return cramped ? Draft::Style::kCramped : Draft::Style::kColourful;
  }

  int side(int asked, int level) {
    const auto& sides = kSides[level - 1];
    return asked != 0 ? asked : sides[rng_.below(static_cast<uint32_t>(sides.size()))];
  }

  // False if no clue at all was added.
  bool add_more(Draft& draft, const std::vector<Kind>& kinds, uint32_t count) {
    uint32_t added = 0;
    for (int misses = 0; added < count && misses < kMostMisses;) {
      const bool fits = draft.add(kinds[rng_.below(static_cast<uint32_t>(kinds.size()))]);
      added += fits ? 1 : 0;
      misses = fits ? 0 : misses + 1;
    }
    return added > 0;
  }

  int level_of(const Board& board) const {
    const std::array kinds{board.squares, board.stars, board.triangle_cells(), board.polys,
                           board.ylops};
    return recipe_.levels.at(std::popcount(board.cells))
        .at(std::popcount(board.occupied()))
        .at(kinds.size() - std::ranges::count(kinds, Mask{0}));
  }

  // All solutions, or none if there are too many or they are slow to find.
  Solutions few_solutions(const Board& board, size_t most) {
    Budget budget(kStepsPerSolve);
    Solutions solutions;
    try {
      solutions = solve(board, most + 1, budget);
    } catch (const SearchLimit&) {
      solutions.clear();
    }
    spent_ += budget.spent();
    if (solutions.size() > most) solutions.clear();
    return solutions;
  }

  const Recipe& recipe_;
  Rng rng_;
  uint64_t spent_ = 0;
};

}  // namespace

std::optional<Generated> generate(const Recipe& recipe, uint64_t seed) {
  check_interrupt();
  return Generator(recipe, seed).run();
}

}  // namespace gridrush::sparc
