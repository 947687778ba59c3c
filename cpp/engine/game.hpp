// All that the engine needs of a game: the concept `Game`, and the concepts that it may add.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <type_traits>

#include "engine/fields.hpp"
#include "engine/rng.hpp"

namespace gridrush {

inline constexpr size_t kMaxAgents = 16;

template <class Reward>
struct Outcome {
  Reward reward{};
  bool terminated = false;
  bool truncated = false;  // By the game's own rules; the engine adds the time limit.
};

// Rough nanoseconds per row, apart from writing the outputs. They decide when threads pay and how
// often a long call looks for Ctrl-C.
struct Effort {
  double step;
  double reset;
};

// A game with an agent axis. Its `step` takes a span of actions and its `Reward` is indexed by
// agent, its `expert` fills a span, and its observation is one array whose first axis is the agent.
// With `team_reward` the engine gives out the sum of the rewards.
template <class G>
concept MultiAgent = requires(const G game) {
  { game.agents() } -> std::convertible_to<size_t>;
  { game.team_reward() } -> std::same_as<bool>;
};

// A game whose state is a few 32-bit words, whose `Reward` is float, and whose `reset` and `step`
// have no branches. Its rows are stored in columns and stepped in vector lanes.
template <class G>
concept Lanewise = G::kLanewise;

// A game whose `step` takes any int64_t. For the others, the engine refuses what is no `Action`.
template <class G>
concept TakesAnyAction = G::kTakesAnyAction;

// A game that lets `reset` place its pieces. It refuses a placement by throwing, whatever the
// state and the stream.
template <class G>
concept Placeable = requires(const G game, typename G::State state, Rng rng) {
  game.reset(state, rng, std::span<const int32_t>{});
};

// A game that carries a position from one episode to the next, which a seed sets.
template <class G>
concept Rewindable =
    requires(const G game, typename G::State state) { game.rewind(state, uint64_t{}); };

// A game in which some actions are illegal. `legal` has a bit for each of the others.
template <class G>
concept Masked = requires(const G game, const typename G::State state) {
  { game.legal(state) } -> std::convertible_to<uint32_t>;
};

// A game with a safety cost, which is charged for the state that a step leads to.
template <class G>
concept Costly = requires(const G game, const typename G::State state) {
  { game.cost(state) } -> std::same_as<float>;
};

// A game that numbers its states from 0 to `states() - 1`, so that a table can play it.
template <class G>
concept Tabular = requires(const G game, const typename G::State state) {
  { game.states() } -> std::same_as<size_t>;
  { game.number(state) } -> std::same_as<uint32_t>;
};

// A game with several kinds of observation may choose among them once per block instead of once
// per row: in place of `observe`, `with_observer(visit)` calls `visit` with such a function.
template <class G>
concept ChoosesObserver = requires(const G game) { game.with_observer(std::identity{}); };

// The same for `inform`.
template <class G>
concept ChoosesInformer = requires(const G game) { game.with_informer(std::identity{}); };

// A game whose expert needs tables. It builds them if they are not there yet, from any thread.
template <class G>
concept PreparesExpert = requires(const G game) { game.prepare_expert(); };

// What one agent does in a step, and what all the agents of a row do.
template <class G>
using Input = std::conditional_t<TakesAnyAction<G>, int64_t, typename G::Action>;
template <class G>
using Move = std::conditional_t<MultiAgent<G>, std::span<const Input<G>>, Input<G>>;

template <class G>
concept HasExpert = (MultiAgent<G> && requires(const G game, const typename G::State state) {
                      game.expert(state, std::span<typename G::Action>{});
                    }) || requires(const G game, const typename G::State state) {
  { game.expert(state) } -> std::same_as<typename G::Action>;
};

// The game object is immutable and shared by all rows and threads.
template <class G>
concept Game = requires(const G game, typename G::State state, Move<G> move, Rng rng, Output out,
                        std::span<uint32_t> words) {
  requires std::is_trivially_copyable_v<typename G::State>;
  // An enum of one byte, numbered from 0 to kActions - 1.
  requires sizeof(typename G::Action) == 1 && G::kActions <= 16;

  game.reset(state, rng);
  { game.step(state, move, rng) } -> std::same_as<Outcome<typename G::Reward>>;
  { game.is_won(state) } -> std::same_as<bool>;
  requires HasExpert<G>;
  { game.effort() } -> std::same_as<Effort>;

  // What the agent sees, the info, and the state by name, which is what drawings get. The engine
  // adds `is_success` and `cost` to the info.
  { game.observation } -> std::convertible_to<Fields>;
  { game.info } -> std::convertible_to<Fields>;
  { game.named } -> std::convertible_to<Fields>;
  requires ChoosesObserver<G> || requires { game.observe(state, out); };
  requires ChoosesInformer<G> || requires { game.inform(state, out); };
  game.describe(state, out);

  // The stored form of a state. `load` returns false for words that no `save` could have written.
  { game.saved_words() } -> std::convertible_to<size_t>;
  game.save(state, words);
  { game.load(state, words) } -> std::same_as<bool>;
};

template <Game G>
size_t agents_of(const G& game) {
  if constexpr (MultiAgent<G>) {
    return game.agents();
  } else {
    return 1;
  }
}

// Python validates options with fuller messages; this keeps the core safe on its own.
inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

}  // namespace gridrush
