// The exact model and the optimal policy, both read from the tables that `step` uses.
#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "engine/thread_pool.hpp"
#include "games/tornado/tornado.hpp"

namespace gridrush {
namespace {

// The distinct values of `draw(0)` to `draw(count - 1)`, each with its share.
template <class Value, class Draw>
std::vector<std::pair<Value, double>> tally(uint32_t count, Draw draw) {
  std::map<uint32_t, uint32_t> counts;
  for (uint32_t index = 0; index < count; ++index) ++counts[draw(index)];
  std::vector<std::pair<Value, double>> chances;
  chances.reserve(counts.size());
  for (const auto& [word, times] : counts) chances.emplace_back(Value{word}, 1.0 * times / count);
  return chances;
}

}  // namespace

Tornado::Chances<Tornado::Square> Tornado::tornado_chances(Square tornado) const {
  return tally<Square>(funnels_[tornado].moves(), [&](uint32_t move) {
    return Funnel{drifts_[drift(tornado, move)]}.square();
  });
}

Tornado::Chances<Tornado::Landing> Tornado::flight_chances() const {
  return tally<Landing>(squares(), [&](uint32_t draw) { return landings_[flight(draw)]; });
}

Model Tornado::model() const {
  const size_t reach = std::min(2 * pace_ + 1, rows_) * std::min(2 * pace_ + 1, columns_);
  // Each state has up to `reach` outcomes an action; those in which the elf is blown add as many.
  Model model(states(), kActions, 2 * states() * kActions * reach);
  const Chances<Landing> flights = flight_chances();
  std::vector<Chances<Square>> winds(squares());
  for (const Square tornado : ground_) {
    winds[tornado] = tornado_chances(tornado);
    model.start[tornado] = 1.0 / static_cast<double>(ground_.size());
  }

  for (size_t number = 0; number < states(); ++number) {
    const auto elf = static_cast<Square>(number / squares());
    const auto tornado = static_cast<Square>(number % squares());
    if (tornado == 0) check_interrupt();
    if (elf == goal() || is_cliff(elf) || is_cliff(tornado)) {
      model.add_terminal_state(number, kActions);
      continue;
    }
    const auto add = [&](Landing landing, double chance) {
      for (const auto& [next, wind_chance] : winds[tornado]) {
        model.add(size_t{landing.square()} * squares() + next, chance * wind_chance,
                  landing.reward());
      }
    };
    for (const Action action : kAllActions) {
      if (elf == tornado) {
        for (const auto& [landing, chance] : flights) add(landing, chance);
      } else {
        add({landings_[walk(elf, action)]}, 1);
      }
      model.end_action();
    }
  }
  return model;
}

void Tornado::prepare_expert() const {
  if (squares() > kMaxExpertSquares) {
    throw std::invalid_argument("the expert takes grids of up to " +
                                std::to_string(kMaxExpertSquares) + " squares, not " +
                                std::to_string(squares()));
  }
  policy_.prepare([this] { return optimal_policy(); });
}

// Value iteration. The tornado moves independently of the elf, so averaging over its move once
// serves every elf and action, and the model is never built.
std::vector<Tornado::Action> Tornado::optimal_policy() const {
  constexpr double kTolerance = 1e-7;
  const size_t count = squares();
  const Chances<Landing> flights = flight_chances();
  std::vector<Chances<Square>> winds(count);
  for (const Square tornado : ground_) winds[tornado] = tornado_chances(tornado);
  std::vector<double> values(count * count);  // By tornado, then elf.
  std::vector<Action> policy(count * count);
  std::vector<double> ahead(count);
  const auto worth = [&](Landing landing) { return landing.reward() + ahead[landing.square()]; };

  for (double change = 1; change > kTolerance;) {
    change = 0;
    for (const Square tornado : ground_) {
      check_interrupt();
      std::ranges::fill(ahead, 0);
      for (const auto& wind : winds[tornado]) {
        dispatch([to = ahead.data(), from = &values[wind.first * count], wind, count] {
          for (size_t elf = 0; elf < count; ++elf) to[elf] += wind.second * from[elf];
        });
      }
      for (const Square elf : ground_) {
        if (elf == goal()) continue;
        const size_t state = tornado * count + elf;
        double best = -HUGE_VAL;
        for (const Action action : kAllActions) {
          const double value = worth({landings_[walk(elf, action)]});
          policy[state] = value > best ? action : policy[state];
          best = std::max(best, value);
        }
        if (elf == tornado) {
          best = 0;
          for (const auto& [landing, chance] : flights) best += chance * worth(landing);
        }
        change = std::max(change, std::abs(best - values[state]));
        values[state] = best;
      }
    }
  }
  return policy;
}

}  // namespace gridrush
