#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "engine/actor.hpp"
#include "engine/any_kernel.hpp"
#include "engine/blocks.hpp"
#include "engine/simd.hpp"
#include "engine/writer.hpp"

namespace gridrush {

template <Game G, class Block, class Count>
void restart_where(const G& game, Block block, Count count, const uint8_t* mask) {
  block.change_where(mask, count, [&](size_t /*index*/, Row<G>& row) {
    game.reset(row.state, row.rng);
    row.clock = {};
  });
}

// Takes back what an info says was paid in the rows whose episode was over before the step.
[[gnu::noinline]] inline void pay_nothing(const Fields& info, const Arrays& arrays, size_t at,
                                          std::span<const uint32_t> status) {
  for (size_t slot = 0; slot < info.size(); ++slot) {
    if (!info[slot].paid) continue;
    double* const paid = static_cast<double*>(arrays[slot]) + at;
    for (size_t index = 0; index < status.size(); ++index) {
      paid[index] = status[index] < kWasOver ? paid[index] : 0;
    }
  }
}

// One step of a block of rows, with the time limit and autoreset: the only place where the engine
// steps a game. It makes several passes, each a loop simple enough to vectorise, and holds copies
// of what they read so that no store can force a reload. Without kFull it ignores the plan's
// policy, totals and finals, which keeps a lone row in registers.
template <Game G, class Real, bool kFull>
class Stepper {
 public:
  using Action = Input<G>;

  Stepper(const G& game, const Writer<G>& writer, const Fields& info, const Plan<Real>& plan)
      : game_(game),
        writer_(writer),
        info_fields_(info),
        plan_(plan),
        actions_(static_cast<const Action*>(plan.actions)),
        rewards_(plan.sinks.rewards),
        terminations_(plan.sinks.terminations),
        truncations_(plan.sinks.truncations),
        observation_(plan.sinks.observation),
        info_(plan.sinks.info),
        deadline_(EpisodeClock::deadline(plan.time_limit)),
        silenced_by_(plan.autoreset == Autoreset::next_step ? kWasOver : 0),
        due_by_(plan.autoreset == Autoreset::same_step ? kFinished : silenced_by_) {}

  // `first` is the first row's number, and `at` its index in the actions and sinks. `due` receives
  // the rows that restart. `now` is the time, for the totals.
  template <class Block, class Count>
  void step(Block block, Count count, size_t first, size_t at, uint8_t* due, double now) const {
    constexpr bool kLone = std::is_same_v<Count, One>;
    const bool acts = kFull && plan_.policy != nullptr;
    const size_t move = at * agents_of(game_);
    const Action* actions = actions_ == nullptr && kFull ? nullptr : actions_ + move;
    std::array<Action, kLone && !MultiAgent<G> ? 1 : Actor<G>::kMaxMoves> chosen;
    if (acts) {
      Actor<G>(game_, *plan_.policy)
          .choose(block, count, plan_.streams + first, actions, chosen.data(),
                  plan_.sinks.actions + move);
      actions = chosen.data();
    }
    std::array<uint32_t, kLone ? 1 : Block::kMaxRows> status;
    pass<Count>([=, *this, out = status.data()] { advance(block, count, at, actions, out); });
    const uint8_t seen = report(status.data(), count, at, due);
    if constexpr (kFull) {
      if (plan_.totals != nullptr) add_up(block, count, first, at, status.data(), now);
    }
    if (acts) {
      uint8_t* const resets = plan_.sinks.resets + at;
      silenced_by_ != 0 ? std::copy_n(due, size_t{count}, resets)
                        : std::fill_n(resets, size_t{count}, 0);
    }

    const bool informs_first = acts && due_by_ == kFinished;
    if (informs_first) inform(block, count, at, status.data(), seen);
    if ((seen & due_by_) != 0) {
      if (kFull && due_by_ == kFinished && plan_.finals != nullptr) {
        block_at<G>(*plan_.finals, first).change_where(due, count, [&](size_t index, Row<G>& last) {
          last = block.get(index);
        });
      }
      restart_where(game_, block, count, due);
    }
    if (observation_ != nullptr) writer_.observe(block, count, *observation_, at);
    if (!informs_first) inform(block, count, at, status.data(), due_by_ == 0 ? seen : 0);
  }

 private:
  size_t rewards_per_row() const {
    if constexpr (MultiAgent<G>) return game_.team_reward() ? 1 : game_.agents();
    return 1;
  }

  template <class Block, class Count>
  void advance(Block block, Count count, size_t at, const Action* actions, uint32_t* status) const {
    const size_t agents = agents_of(game_);
    Real* rewards = rewards_ + at * rewards_per_row();
    // With bytes in the main loop the compiler takes 32 rows at a time and runs out of registers.
    if constexpr (Block::kBlends) std::copy_n(actions, size_t{count}, status);
    const auto move_of = [&](size_t index) -> Move<G> {
      if constexpr (MultiAgent<G>) {
        return {actions + index * agents, agents};
      } else {
        return Block::kBlends ? static_cast<Action>(status[index]) : actions[index];
      }
    };

    GRIDRUSH_INDEPENDENT
    for (size_t index = 0, end = count; index < end; ++index) {
      const uint32_t old_flags = block.get(index).clock.flags();
      const bool over = old_flags != 0;
      uint32_t new_flags = 0;
      typename G::Reward reward{};
      block.change_if(!over, index, [&](Row<G>& row) {
        // Not const: GCC would keep it in memory, and give up on vectorising the loop.
        auto outcome = game_.step(row.state, move_of(index), row.rng);
        new_flags = row.clock.tick(outcome.terminated, outcome.truncated, deadline_);
        reward = outcome.reward;
      });
      status[index] = select(over, old_flags | kWasOver, new_flags);
      if constexpr (MultiAgent<G>) {
        const auto earned = [&](size_t agent) { return over ? 0 : reward[agent]; };
        if (game_.team_reward()) {
          double sum = 0;
          for (size_t agent = 0; agent < agents; ++agent) sum += earned(agent);
          rewards[index] = static_cast<Real>(sum);
        } else {
          for (size_t agent = 0; agent < agents; ++agent) {
            rewards[index * agents + agent] = static_cast<Real>(earned(agent));
          }
        }
      } else if constexpr (Block::kBlends) {
        rewards[index] = select(over, typename G::Reward{}, reward);
      } else {
        rewards[index] = static_cast<Real>(reward);
      }
    }
  }

  // Writes the flags and marks the rows that are due for a reset. Returns all status bits seen.
  template <class Count>
  uint8_t report(const uint32_t* status, Count count, size_t at, uint8_t* due) const {
    uint8_t seen = 0;
    GRIDRUSH_INDEPENDENT
    for (size_t index = 0, end = count; index < end; ++index) {
      const auto row = static_cast<uint8_t>(status[index]);
      const uint8_t shown = (row & silenced_by_) != 0 ? 0 : row;
      terminations_[at + index] = (shown & EpisodeClock::kTerminated) != 0;
      truncations_[at + index] = (shown & EpisodeClock::kTruncated) != 0;
      due[index] = (row & due_by_) != 0;
      seen |= row;
    }
    return seen;
  }

  template <class Block, class Count>
  void add_up(Block block, Count count, size_t first, size_t at, const uint32_t* status,
              double now) const {
    const float* rewards = rewards_ + at * rewards_per_row();
    plan_.totals->count({first, count, status, due_by_, rewards, plan_.sinks.episodes, at, now});
    if constexpr (Costly<G>) {
      float* const costs = &plan_.totals->costs[first];
      GRIDRUSH_INDEPENDENT
      for (size_t index = 0, end = count; index < end; ++index) {
        const float cost =
            select(status[index] < kWasOver, game_.cost(block.get(index).state), 0.F);
        costs[index] = select((status[index] & due_by_) == 0, costs[index] + cost, 0.F);
      }
    }
  }

  template <class Block, class Count>
  void inform(Block block, Count count, size_t at, const uint32_t* status, uint8_t seen) const {
    if (info_ == nullptr) return;
    writer_.inform(block, count, *info_, at);
    if ((seen & kWasOver) == 0) return;
    if constexpr (std::is_same_v<Count, One>) {
      pay_nothing(info_fields_, *info_, at, {&kWasOver, 1});  // So that `status` needs no address.
    } else {
      pay_nothing(info_fields_, *info_, at, {status, count});
    }
  }

  const G& game_;
  const Writer<G>& writer_;
  const Fields& info_fields_;
  const Plan<Real>& plan_;
  const Action* actions_;
  Real* rewards_;
  uint8_t* terminations_;
  uint8_t* truncations_;
  const Arrays* observation_;
  const Arrays* info_;
  uint32_t deadline_;
  uint8_t silenced_by_;
  uint8_t due_by_;
};

}  // namespace gridrush
