#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "engine/blocks.hpp"
#include "engine/policy.hpp"
#include "engine/writer.hpp"

namespace gridrush {

// Chooses the actions of a block of rows, by a policy with a random stream for each row.
template <Game G>
class Actor {
 public:
  static constexpr size_t kMaxMoves = Block<G>::kMaxRows * (MultiAgent<G> ? kMaxAgents : 1);

  Actor(const G& game, const Policy& policy) : game_(game), policy_(policy) {}

  // Each pointer is at the block's first row. The choices go to both `moves` and `record`.
  template <class Block, class Count>
  void choose(Block block, Count count, Rng* streams, const Input<G>* given, Input<G>* moves,
              int64_t* record) const {
    pass<Count>([=, *this] {
      const size_t total = count * agents_of(game_);
      std::array<Pick, std::is_same_v<Count, One> && !MultiAgent<G> ? 1 : kMaxMoves> picks;
      const auto for_rows = [&](auto pick) {
        GRIDRUSH_INDEPENDENT
        for (size_t index = 0, end = count; index < end; ++index) {
          pick(block.get(index).state, streams[index], &picks[index * agents_of(game_)]);
        }
      };
      switch (policy_.kind()) {
        case Policy::Kind::given:
          std::copy_n(given, total, picks.data());
          break;
        case Policy::Kind::expert:
          for_rows([&](const State& state, Rng&, Pick* out) { advise(game_, state, out); });
          break;
        case Policy::Kind::table:
          if constexpr (Tabular<G>) {
            for_rows([&](const State& state, Rng& rng, Pick* out) {
              *out = policy_.draw<G::kActions>(game_.number(state), rng);
            });
            break;
          }
          [[fallthrough]];
        default:
          for_rows(
              [&](const State& state, Rng& rng, Pick* out) { explore(state, rng, true, out); });
      }
      if (const uint32_t bound = policy_.exploration(); bound != 0) {
        for_rows([&](const State& state, Rng& rng, Pick* out) {
          explore(state, rng, rng.next() >> 1 < bound, out);
        });
      }
      for (size_t index = 0; index < total; ++index) record[index] = picks[index];
      for (size_t index = 0; index < total; ++index) moves[index] = Input<G>(picks[index]);
    });
  }

 private:
  using State = typename G::State;
  using Pick = std::conditional_t<TakesAnyAction<G>, int64_t, uint32_t>;

  // Draws whatever the condition, so that there is no branch.
  void explore(const State& state, Rng& rng, bool condition, Pick* out) const {
    for (size_t agent = 0; agent < agents_of(game_); ++agent) {
      const Pick drawn = any_move(state, rng);
      out[agent] = condition ? drawn : out[agent];
    }
  }

  uint32_t any_move(const State& state, Rng& rng) const {
    if constexpr (Masked<G>) {
      uint32_t legal = choices(game_, state);
      const uint32_t skipped = rng.below(std::popcount(legal));
      for (uint32_t done = 0; done + 1 < G::kActions; ++done) legal &= legal - (done < skipped);
      return std::countr_zero(legal);
    } else {
      return rng.below_small(G::kActions);
    }
  }

  const G& game_;
  const Policy& policy_;
};

}  // namespace gridrush
