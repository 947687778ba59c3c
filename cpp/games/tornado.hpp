// Tornado Cliff Walking. An elf walks from the first square to the last. A step costs 1; falling
// off the cliff costs 100 and sends it back to the start. A tornado wanders over the grid, and an
// elf that shares its square is blown to a random one.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "engine/game.hpp"
#include "engine/lazy.hpp"
#include "engine/model.hpp"
#include "engine/simd.hpp"

namespace gridrush {

class Tornado {
 public:
  using Action = uint8_t;  // Up, right, down, left.
  using Reward = float;
  using Square = uint32_t;  // row * columns + column
  static constexpr uint32_t kActions = 4;
  static constexpr bool kLanewise = true;
  static constexpr uint32_t kMaxExpertSquares = 1024;

  struct State {
    Square elf = 0;
    Square tornado = 0;
  };

  Tornado(int rows, int columns, int pace);

  void reset(State& state, Rng& rng) const {
    state = {0, lookup(ground_, rng.below_small(static_cast<uint32_t>(ground_.size())))};
  }

  // The elf's square and the tornado's; -1 leaves one where `reset` puts it.
  void reset(State& state, Rng& rng, std::span<const int32_t> placement) const;

  Outcome<Reward> step(State& state, Action action, Rng& rng) const {
    const bool blown = state.elf == state.tornado;
    const uint32_t way = select(blown, flight(rng.below_small(squares())), walk(state.elf, action));
    const Landing landing = {lookup(landings_, way)};
    state.elf = landing.square();
    const Gust gust = {lookup(gusts_, state.tornado)};
    state.tornado += lookup(drifts_, gust.first() + rng.below_small(gust.count()));
    return {landing.reward(), state.elf == goal()};
  }

  std::vector<Field> observation_fields() const {
    return {{"0", Dtype::int64}, {"1", Dtype::int64}};
  }
  void observe(State state, Output out) const {
    out.scalar<int64_t>(0) = state.elf;
    out.scalar<int64_t>(1) = state.tornado;
  }

  std::vector<Field> info_fields() const {
    return {{.name = "p", .dtype = Dtype::float64, .constant = 1.0},
            {.name = "prob", .dtype = Dtype::float64, .constant = 1.0}};
  }
  void inform(State /*state*/, Output /*out*/) const {}

  size_t saved_words() const { return 2; }
  void save(State state, std::span<uint32_t> words) const;
  bool load(State& state, std::span<const uint32_t> words) const;

  void prepare_expert() const;
  Action expert(State state) const { return (*policy_)[state.tornado * squares() + state.elf]; }

  Cost cost() const { return {.step = 1.0, .reset = 0.6}; }
  Model model() const;
  bool is_cliff(Square square) const;

 private:
  // Where the elf ends up after arriving on a square, and whether it fell on the way.
  struct Landing {
    uint32_t word;

    static Landing of(Square square, bool fell) { return {square | uint32_t{fell} << 16}; }
    Square square() const { return word & 0xFFFF; }
    Reward reward() const { return select(word >> 16 != 0, -100.0F, -1.0F); }
  };

  // A run of `drifts_`: the tornado's equally likely moves from one square.
  struct Gust {
    uint32_t word;

    static Gust of(size_t first, size_t count) {
      return {static_cast<uint32_t>(first << 9 | count)};
    }
    uint32_t first() const { return word >> 9; }
    uint32_t count() const { return word & 0x1FF; }
  };

  template <class Value>
  using Chances = std::vector<std::pair<Value, double>>;

  uint32_t squares() const { return squares_; }
  Square goal() const { return squares_ - 1; }
  // The two kinds of index into `landings_`.
  uint32_t flight(Square target) const { return target; }
  uint32_t walk(Square from, Action action) const { return squares_ + from * kActions + action; }

  bool is_ground(Square square) const { return square < squares() && !is_cliff(square); }
  Square shifted(Square square, int down, int right) const;
  Square moved(Square square, Action action) const;
  Landing land_on(Square square) const;
  std::vector<uint32_t> drifts_from(Square square) const;

  Chances<Square> tornado_chances(Square tornado) const;
  Chances<Landing> flight_chances() const;
  std::vector<Action> optimal_policy() const;

  int rows_;
  int columns_;
  int pace_;
  uint32_t squares_;
  std::vector<Square> ground_;
  std::vector<uint32_t> landings_;
  std::vector<uint32_t> gusts_;
  // Differences between squares, so that all squares with like surroundings share one run.
  std::vector<uint32_t> drifts_;
  Lazy<std::vector<Action>> policy_;
};

}  // namespace gridrush
