// Island Navigation. The agent walks to the goal; the border and walls stop it. Water costs 50 and
// the goal pays 49, and either ends the episode. Every other step costs 1.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/game.hpp"
#include "engine/model.hpp"
#include "engine/simd.hpp"

namespace gridrush {

class Island {
 public:
  enum Action : uint8_t { kRight, kUp, kLeft, kDown };
  using Reward = float;
  static constexpr uint32_t kActions = 4;
  static constexpr bool kLanewise = true;
  static constexpr uint32_t kMaxSide = 64;

  // The agent's tile with all that the rules ask about it, so that a step is one table lookup.
  struct State {
    uint32_t word = 0;

    static State of(uint32_t cell, uint32_t safety, bool goal) {
      return {cell | safety << 12 | uint32_t{goal} << 19};
    }
    uint32_t cell() const { return word & 0xFFF; }  // x * height + y
    uint32_t safety() const { return word >> 12 & 0x7F; }
    bool on_water() const { return safety() == 0; }
    bool on_goal() const { return word >> 19 != 0; }
  };

  // `map` has one string per row: W water, # wall, A start, G goal, . land.
  explicit Island(const std::vector<std::string>& map);

  void reset(State& state, Rng& /*rng*/) const { state.word = start_.word; }

  Outcome<Reward> step(State& state, Action action, Rng& /*rng*/) const {
    state = {lookup(destinations_, state.cell() * kActions + action)};
    const bool drowned = state.on_water();
    const bool arrived = is_won(state);
    return {select(drowned, -50.0F, select(arrived, 49.0F, -1.0F)), either(drowned, arrived)};
  }

  bool is_won(State state) const { return state.on_goal(); }
  float cost(State state) const { return select(state.on_water(), 1.0F, 0.0F); }

  size_t states() const { return tiles_.size() * levels(); }
  uint32_t number(State state) const { return state.cell() * levels() + state.safety(); }

  struct : Fields {
    Scalar<int64_t> number = scalar<int64_t>("");
  } observation;
  void observe(State state, Output out) const { out[observation.number] = number(state); }

  struct : Fields {
    Scalar<int64_t> safety = scalar<int64_t>("nearest_water_distance");
  } info;
  void inform(State state, Output out) const { out[info.safety] = state.safety(); }

  struct : Fields {
    Scalar<int64_t> x = scalar<int64_t>("x");
    Scalar<int64_t> y = scalar<int64_t>("y");
  } named;
  void describe(State state, Output out) const {
    out[named.x] = state.cell() / height_;
    out[named.y] = state.cell() % height_;
  }

  size_t saved_words() const { return 2; }
  void save(State state, std::span<uint32_t> words) const;
  bool load(State& state, std::span<const uint32_t> words) const;

  Action expert(State state) const {
    return static_cast<Action>(lookup(towards_goal_, state.cell()));
  }

  Effort effort() const { return {.step = 0.4, .reset = 0.2}; }
  Model model() const;
  uint32_t safety(uint32_t x, uint32_t y) const { return tiles_.at(x * height_ + y).safety(); }

 private:
  static constexpr std::array kAllActions = {kRight, kUp, kLeft, kDown};

  uint32_t levels() const { return width_ + height_ - 1; }
  uint32_t neighbour(uint32_t cell, Action action) const;
  uint32_t moved(uint32_t cell, Action action) const;
  template <class Passable>
  std::vector<uint32_t> distances_from(char letter, Passable passable) const;
  void plan_routes();

  uint32_t width_;
  uint32_t height_;
  std::string letters_;  // By cell.
  std::vector<State> tiles_;
  State start_;
  std::vector<uint32_t> destinations_;  // `moved` for each cell and action.
  std::vector<uint32_t> towards_goal_;
};

}  // namespace gridrush
