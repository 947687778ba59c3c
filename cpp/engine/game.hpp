#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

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
struct Cost {
  double step;
  double reset;
};

// A game with an agent axis. Its `step` takes a span of actions and its `Reward` is indexed by
// agent, its `expert` fills a span, and its observation is one array whose first axis is the agent.
template <class G>
concept MultiAgent = requires(const G game) {
  { game.agents() } -> std::convertible_to<size_t>;
};

// A game whose state is a few 32-bit words and whose `reset` and `step` have no branches. Its
// rows are stored in columns and stepped in vector lanes.
template <class G>
concept Lanewise = G::kLanewise;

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

// A game with several kinds of observation may choose among them once per block instead of once
// per row: `with_observer(visit)` calls `visit` with a function that does what `observe` does.
template <class G>
concept ChoosesObserver = requires(const G game) { game.with_observer(std::identity{}); };

// What the agents of one row do in one step.
template <class G>
using Move =
    std::conditional_t<MultiAgent<G>, std::span<const typename G::Action>, typename G::Action>;

// The game object is immutable and shared by all rows and threads.
template <class G>
concept Game = requires(const G game, typename G::State state, Move<G> move, Rng rng, Output out,
                        std::span<uint32_t> words) {
  requires std::is_trivially_copyable_v<typename G::State>;
  // uint8_t: the engine refuses actions from kActions up. int64_t: the game takes any integer.
  requires std::same_as<typename G::Action, uint8_t> || std::same_as<typename G::Action, int64_t>;
  { G::kActions } -> std::convertible_to<uint32_t>;
  { game.cost() } -> std::same_as<Cost>;

  game.reset(state, rng);
  { game.step(state, move, rng) } -> std::same_as<Outcome<typename G::Reward>>;

  { game.observation_fields() } -> std::same_as<std::vector<Field>>;
  { game.info_fields() } -> std::same_as<std::vector<Field>>;
  game.observe(state, out);
  game.inform(state, out);

  // The stored form of a state. `load` returns false for words that no `save` could have written.
  { game.saved_words() } -> std::convertible_to<size_t>;
  game.save(state, words);
  { game.load(state, words) } -> std::same_as<bool>;

  // Builds the tables of `expert` if they are not there yet; safe to call from several threads.
  game.prepare_expert();
};

// Python validates options with fuller messages; this keeps the core safe on its own.
inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

}  // namespace gridrush
