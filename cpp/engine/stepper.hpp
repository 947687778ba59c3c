#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "engine/any_batch.hpp"
#include "engine/rows.hpp"
#include "engine/simd.hpp"

namespace gridrush {

// A count known to be one, for which the loops below compile to straight code.
using One = Constant<1>;

template <Game G>
size_t agents_of(const G& game) {
  if constexpr (MultiAgent<G>) {
    return game.agents();
  } else {
    return 1;
  }
}

template <Game G, class Block, class Count>
void restart_where(const G& game, Block block, Count count, const uint8_t* mask) {
  block.change_where(mask, count, [&](size_t /*index*/, Row<G>& row) {
    game.reset(row.state, row.rng);
    row.clock = {};
  });
}

template <class Block, class Count, class Write>
void write_rows(Block block, Count count, const Arrays& arrays, size_t at, Write write) {
  GRIDRUSH_INDEPENDENT
  for (size_t index = 0, end = count; index < end; ++index) {
    write(block.get(index).state, Output(arrays, at + index));
  }
}

template <Game G, class Block, class Count>
void observe_rows(const G& game, Block block, Count count, const Arrays& arrays, size_t at) {
  const auto write_all = [&](auto observe) { write_rows(block, count, arrays, at, observe); };
  if constexpr (ChoosesObserver<G>) {
    game.with_observer(write_all);
  } else {
    write_all([&](const auto& state, Output out) { game.observe(state, out); });
  }
}

template <Game G, class Block, class Count>
void inform_rows(const G& game, Block block, Count count, const Arrays& arrays, size_t at) {
  write_rows(block, count, arrays, at,
             [&](const auto& state, Output out) { game.inform(state, out); });
}

// One step of a block of rows, with the time limit and autoreset: the only place where the engine
// steps a game. It makes several passes, each a loop simple enough to vectorise, and holds copies
// of what they read so that no store can force a reload.
template <Game G, class Real>
class Stepper {
 public:
  using Action = typename G::Action;

  Stepper(const G& game, const BatchSettings& settings, const Action* actions,
          const Sinks<Real>& sinks)
      : game_(game),
        actions_(actions),
        sinks_(sinks),
        deadline_(EpisodeClock::deadline(settings.time_limit)),
        silenced_by_(settings.autoreset == Autoreset::next_step ? kWasOver : 0),
        due_by_(settings.autoreset == Autoreset::same_step ? kFinished : silenced_by_) {}

  // `at` is the first row's index in the actions and sinks. `due` receives the rows that restart,
  // and `before_restart` runs while they are still in their final states.
  template <class Block, class Count, class Hook>
  void step(Block block, Count count, size_t at, uint8_t* due, Hook before_restart) const {
    std::array<uint32_t, std::is_same_v<Count, One> ? 1 : Block::kMaxRows> status;
    pass<Count>([=, *this, out = status.data()] { advance(block, count, at, out); });
    if (report(status.data(), count, at, due)) {
      if (due_by_ == kFinished) before_restart();
      restart_where(game_, block, count, due);
    }
    if (sinks_.observation)
      pass<Count>([=, *this] { observe_rows(game_, block, count, *sinks_.observation, at); });
    if (sinks_.info)
      pass<Count>([=, *this] { inform_rows(game_, block, count, *sinks_.info, at); });
  }

 private:
  // A function of its own for each pass gets the registers to itself.
  template <class Count, class Pass>
  static void pass(Pass run) {
    if constexpr (std::is_same_v<Count, One>) {
      run();
    } else {
      dispatch(run);
    }
  }

  // A row's status is its flags after the step, plus kWasOver if it had finished before.
  static constexpr uint8_t kFinished = EpisodeClock::kTerminated | EpisodeClock::kTruncated;
  static constexpr uint8_t kWasOver = 4;

  template <class Block, class Count>
  void advance(Block block, Count count, size_t at, uint32_t* status) const {
    const size_t agents = agents_of(game_);
    const Action* actions = actions_ + at * agents;
    Real* rewards = sinks_.rewards + at * agents;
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
        for (size_t agent = 0; agent < agents; ++agent) {
          rewards[index * agents + agent] = over ? 0 : static_cast<Real>(reward[agent]);
        }
      } else if constexpr (Block::kBlends) {
        rewards[index] = select(over, typename G::Reward{}, reward);
      } else {
        rewards[index] = static_cast<Real>(reward);
      }
    }
  }

  // Writes the flags and marks the rows that are due for a reset. Returns whether there are any.
  template <class Count>
  bool report(const uint32_t* status, Count count, size_t at, uint8_t* due) const {
    uint8_t any = 0;
    GRIDRUSH_INDEPENDENT
    for (size_t index = 0, end = count; index < end; ++index) {
      const auto row = static_cast<uint8_t>(status[index]);
      const uint8_t shown = (row & silenced_by_) != 0 ? 0 : row;
      sinks_.terminations[at + index] = (shown & EpisodeClock::kTerminated) != 0;
      sinks_.truncations[at + index] = (shown & EpisodeClock::kTruncated) != 0;
      due[index] = (row & due_by_) != 0;
      any |= row & due_by_;
    }
    return any != 0;
  }

  const G& game_;
  const Action* actions_;
  Sinks<Real> sinks_;
  uint32_t deadline_;
  uint8_t silenced_by_;
  uint8_t due_by_;
};

}  // namespace gridrush
