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

constexpr int kAttempts = 400;
// After this many, a level that was only drawn is dropped, and one that was asked for is forced.
constexpr int kFreeAttempts = 60;
constexpr int kMostMisses = 12;
constexpr uint64_t kStepsPerSolve = 300'000;
constexpr uint64_t kStepsPerPuzzle = 30'000'000;

// Small boards are the more common, as in the dataset.
constexpr std::array kSides{2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6};

class Generator {
 public:
  Generator(const Recipe& recipe, uint64_t seed) : recipe_(recipe), rng_(Rng::seeded(seed)) {}

  std::optional<Generated> run() {
    const int level = recipe_.level != 0 ? recipe_.level : 1 + static_cast<int>(rng_.below(5));
    for (int attempt = 0; attempt < kAttempts && spent_ < kStepsPerPuzzle; ++attempt) {
      const bool late = attempt >= kFreeAttempts || spent_ > kStepsPerPuzzle / 4;
      auto puzzle = late && recipe_.level == 0 ? build(1, 5, false) : build(level, level, late);
      if (puzzle) return puzzle;
    }
    return std::nullopt;
  }

 private:
  std::optional<Generated> build(int easiest, int hardest, bool force_level) {
    const int width = side(recipe_.width);
    const int height = side(recipe_.height);
    const std::vector<Kind> kinds = draw_kinds();
    Draft draft(width, height, rng_);
    int clues = 0;
    for (const Kind kind : kinds) clues += draft.add(kind) ? 1 : 0;
    if (clues == 0) return std::nullopt;
    for (uint32_t extra = rng_.below(clues + 2); extra > 0; --extra) add_any(draft, kinds);

    do {
      const int level = level_of(draft.board());
      if (level > hardest) break;
      if (level < easiest && force_level) continue;
      auto solutions = few_solutions(draft.board());
      if (solutions.empty()) continue;
      if (level < easiest) break;
      return Generated{draft.board(), std::move(solutions)};
    } while (spent_ < kStepsPerPuzzle && add_any(draft, kinds));
    return std::nullopt;
  }

  int side(int asked) { return asked != 0 ? asked : kSides[rng_.below(kSides.size())]; }

  // Shapes come first, while their regions still have room for them.
  std::vector<Kind> draw_kinds() {
    std::vector<Kind> kinds;
    for (size_t i = kClues.size(); i-- > 0;) {
      if (rng_.below(100) < recipe_.percent[i]) kinds.push_back(kClues[i]);
    }
    return kinds;
  }

  bool add_any(Draft& draft, const std::vector<Kind>& kinds) {
    for (int miss = 0; miss < kMostMisses; ++miss) {
      if (draft.add(kinds[rng_.below(static_cast<uint32_t>(kinds.size()))])) return true;
    }
    return false;
  }

  int level_of(const Board& board) const {
    const std::array kinds{board.squares, board.stars, board.triangle_cells(), board.polys,
                           board.ylops};
    return recipe_.levels.at(std::popcount(board.cells))
        .at(std::popcount(board.occupied()))
        .at(kinds.size() - std::ranges::count(kinds, Mask{0}));
  }

  // All solutions, or none if there are too many or they are slow to find.
  std::vector<std::string> few_solutions(const Board& board) {
    Budget budget(kStepsPerSolve);
    std::vector<std::string> solutions;
    try {
      solutions = solve(board, kMostGeneratedSolutions + 1, budget);
    } catch (const SearchLimit&) {
      solutions.clear();
    }
    spent_ += budget.spent();
    if (solutions.size() > kMostGeneratedSolutions) solutions.clear();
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
