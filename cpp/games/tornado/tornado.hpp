// Tornado Cliff Walking. An elf walks from the first square to the last. A step costs 1; falling
// off the cliff costs 100 and sends it back to the start. A tornado wanders over the grid, and an
// elf that shares its square is blown to a random one.
#pragma once

#include <array>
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
  enum Action : uint8_t { kUp, kRight, kDown, kLeft };
  enum class Form { tuple, discrete, multidiscrete };  // Of the observation.
  using Reward = float;
  using Square = uint32_t;  // row * columns + column
  static constexpr uint32_t kActions = 4;
  static constexpr bool kLanewise = true;
  static constexpr uint32_t kMaxExpertSquares = 1024;

  // The tornado's square with the number of its equally likely moves, which saves a step the wait
  // for one table lookup before it can start the next.
  struct Funnel {
    uint32_t word = 0;

    static Funnel of(Square square, size_t moves) {
      return {square | static_cast<uint32_t>(moves) << 16};
    }
    Square square() const { return word & 0xFFFF; }
    uint32_t moves() const { return word >> 16; }
  };

  struct State {
    Square elf = 0;
    Funnel tornado;
  };

  Tornado(int rows, int columns, int pace, Form form = Form::tuple);

  void reset(State& state, Rng& rng) const {
    state.elf = 0;
    state.tornado.word = lookup(starts_, rng.below_small(static_cast<uint32_t>(starts_.size())));
  }

  // The elf's square and the tornado's; -1 leaves one where `reset` puts it.
  void reset(State& state, Rng& rng, std::span<const int32_t> placement) const;

  Outcome<Reward> step(State& state, Action action, Rng& rng) const {
    const bool blown = is_caught(state);
    const uint32_t way = select(blown, flight(rng.below_small(squares())), walk(state.elf, action));
    const Landing landing = {lookup(landings_, way)};
    state.elf = landing.square();
    state.tornado.word =
        lookup(drifts_, drift(state.tornado.square(), rng.below_small(state.tornado.moves())));
    return {landing.reward(), is_won(state)};
  }

  bool is_won(State state) const { return state.elf == goal(); }
  float cost(State state) const { return select(is_caught(state), 1.0F, 0.0F); }

  size_t states() const { return size_t{squares()} * squares(); }
  uint32_t number(State state) const { return state.elf * squares() + state.tornado.square(); }

  struct Observation : Fields {
    explicit Observation(Form chosen);

    Form form;
    Scalar<int64_t> elf, tornado, number;
    Array<int64_t> both;
  } observation;

  template <class Visit>
  void with_observer(Visit visit) const {
    switch (observation.form) {
      case Form::tuple:
        return visit([this](State state, Output out) {
          out[observation.elf] = state.elf;
          out[observation.tornado] = state.tornado.square();
        });
      case Form::discrete:
        return visit([this](State state, Output out) { out[observation.number] = number(state); });
      case Form::multidiscrete:
        return visit([this](State state, Output out) {
          out[observation.both][0] = state.elf;
          out[observation.both][1] = state.tornado.square();
        });
    }
  }

  struct : Fields {
    Scalar<double> p = scalar<double>("p");
    Scalar<double> prob = scalar<double>("prob");
  } info;
  void inform(State /*state*/, Output out) const { out[info.p] = out[info.prob] = 1; }

  struct : Fields {
    Scalar<int64_t> elf = scalar<int64_t>("elf");
    Scalar<int64_t> tornado = scalar<int64_t>("tornado");
  } named;
  void describe(State state, Output out) const {
    out[named.elf] = state.elf;
    out[named.tornado] = state.tornado.square();
  }

  size_t saved_words() const { return 2; }
  void save(State state, std::span<uint32_t> words) const;
  bool load(State& state, std::span<const uint32_t> words) const;

  void prepare_expert() const;
  Action expert(State state) const {
    return (*policy_)[state.tornado.square() * squares() + state.elf];
  }

  Effort effort() const { return {.step = 1.0, .reset = 0.6}; }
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

  template <class Value>
  using Chances = std::vector<std::pair<Value, double>>;

  static constexpr std::array kAllActions = {kUp, kRight, kDown, kLeft};

  static bool is_caught(State state) { return state.elf == state.tornado.square(); }
  uint32_t squares() const { return squares_; }
  Square goal() const { return squares_ - 1; }
  // The two kinds of index into `landings_`.
  uint32_t flight(Square target) const { return target; }
  uint32_t walk(Square from, Action action) const { return squares_ + from * kActions + action; }

  uint32_t drift(Square from, uint32_t move) const { return from * most_moves_ + move; }

  bool is_ground(Square square) const { return square < squares() && !is_cliff(square); }
  Square shifted(Square square, int down, int right) const;
  Square moved(Square square, Action action) const;
  Landing land_on(Square square) const;
  std::vector<Square> targets_from(Square square) const;

  Chances<Square> tornado_chances(Square tornado) const;
  Chances<Landing> flight_chances() const;
  std::vector<Action> optimal_policy() const;

  int rows_;
  int columns_;
  int pace_;
  uint32_t squares_;
  uint32_t most_moves_;
  std::vector<Square> ground_;
  std::vector<Funnel> funnels_;  // By square.
  // The words of a Landing, a Funnel for each square of ground, and a Funnel for each `drift`.
  std::vector<uint32_t> landings_;
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> drifts_;
  Lazy<std::vector<Action>> policy_;
};

}  // namespace gridrush
