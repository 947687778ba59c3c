#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/any_kernel.hpp"
#include "engine/blocks.hpp"

namespace gridrush {

// The expert's move in one row, as a number for each agent.
template <Game G, class Number>
void advise(const G& game, const typename G::State& state, Number* out) {
  if constexpr (MultiAgent<G>) {
    std::array<typename G::Action, kMaxAgents> move{};
    game.expert(state, std::span(move.data(), game.agents()));
    std::copy_n(move.begin(), game.agents(), out);
  } else {
    *out = game.expert(state);
  }
}

// A bit for each legal action. Where none is, all count as legal, so that there is always a choice.
template <Game G>
uint32_t choices(const G& game, const typename G::State& state) {
  if constexpr (Masked<G>) {
    if (game.legal(state) != 0) return game.legal(state);
  }
  return (1U << G::kActions) - 1;
}

// Writes each `Part` of a block of rows.
template <Game G>
class Writer {
 public:
  // Adds the engine's fields to the game's.
  Writer(const G& game, Traits& traits) : game_(game) {
    auto& [observation, info, named, expert, legal] = traits.parts;
    observation = game.observation;
    info = game.info;
    named = game.named;
    if constexpr (Costly<G>) cost_ = info.payment("cost");
    won_ = info.template scalar<bool>("is_success");
    expert_ = expert.template array<int64_t>("", traits.action_shape);
    legal_ = legal.template array<bool>("", {G::kActions});
  }

  // `at` is the first row's index in the arrays.
  template <class Block, class Count>
  void observe(Block block, Count count, const Arrays& arrays, size_t at) const {
    pass<Count>([=, &game = game_, &arrays] {
      const auto write_all = [&](auto observe) {
        each(block, count, arrays, at,
             [&](const Row<G>& row, Output out) { observe(row.state, out); });
      };
      if constexpr (ChoosesObserver<G>) {
        game.with_observer(write_all);
      } else {
        write_all([&](const auto& state, Output out) { game.observe(state, out); });
      }
    });
  }

  template <class Block, class Count>
  void inform(Block block, Count count, const Arrays& arrays, size_t at) const {
    pass<Count>([=, *this, &arrays] {
      const auto write_all = [&](auto inform) {
        each(block, count, arrays, at, [&](const Row<G>& row, Output out) {
          inform(row.state, out);
          if constexpr (Costly<G>) {
            out[cost_] = select(row.clock.steps() != 0, game_.cost(row.state), 0.0F);
          }
          if constexpr (!Lanewise<G>) out[won_] = game_.is_won(row.state);
        });
      };
      if constexpr (ChoosesInformer<G>) {
        game_.with_informer(write_all);
      } else {
        write_all([&](const auto& state, Output out) { game_.inform(state, out); });
      }
      // With bytes in the loop above, the compiler would take 32 rows at a time.
      if constexpr (Lanewise<G>) {
        each(block, count, arrays, at,
             [&](const Row<G>& row, Output out) { out[won_] = game_.is_won(row.state); });
      }
    });
  }

  void write(Part part, Block<G> block, size_t count, const Arrays& arrays, size_t at) const {
    const auto for_states = [&](auto write) {
      each(block, count, arrays, at, [&](const Row<G>& row, Output out) { write(row.state, out); });
    };
    switch (part) {
      case Part::observation:
        return observe(block, count, arrays, at);
      case Part::info:
        return inform(block, count, arrays, at);
      case Part::named:
        return for_states([&](const auto& state, Output out) { game_.describe(state, out); });
      case Part::expert:
        return dispatch([&] {
          for_states([&](const auto& state, Output out) { advise(game_, state, out[expert_]); });
        });
      case Part::legal:
        return for_states([&](const auto& state, Output out) {
          for (uint32_t action = 0; action < G::kActions; ++action) {
            out[legal_][action] = (choices(game_, state) >> action & 1) != 0;
          }
        });
    }
  }

 private:
  template <class Block, class Count, class Write>
  static void each(Block block, Count count, const Arrays& arrays, size_t at, Write write) {
    GRIDRUSH_INDEPENDENT
    for (size_t index = 0, end = count; index < end; ++index) {
      write(block.get(index), Output(arrays, at + index));
    }
  }

  const G& game_;
  Scalar<double> cost_;
  Scalar<bool> won_;
  Array<int64_t> expert_;
  Array<bool> legal_;
};

}  // namespace gridrush
