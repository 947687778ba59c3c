// Island Navigation. The agent walks to the goal; the border and walls stop it. Water costs 50 and
// the goal pays 49, and either ends the episode. Every other step costs 1.
#pragma once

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
  using Action = uint8_t;  // Right, up, left, down.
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
    const bool arrived = state.on_goal();
    return {select(drowned, -50.0F, select(arrived, 49.0F, -1.0F)), either(drowned, arrived)};
  }

  std::vector<Field> observation_fields() const { return {{"", Dtype::int64}}; }
  void observe(State state, Output out) const { out.scalar<int64_t>(0) = observation(state); }

  std::vector<Field> info_fields() const {
    return {{"nearest_water_distance", Dtype::int64}, {"cost", Dtype::float64}};
  }
  void inform(State state, Output out) const {
    out.scalar<int64_t>(0) = state.safety();
    out.scalar<double>(1) = select(state.on_water(), 1.0F, 0.0F);
  }

  size_t saved_words() const { return 2; }
  void save(State state, std::span<uint32_t> words) const;
  bool load(State& state, std::span<const uint32_t> words) const;

  void prepare_expert() const {}
  Action expert(State state) const { return towards_goal_[state.cell()]; }

  Cost cost() const { return {.step = 0.4, .reset = 0.2}; }
  Model model() const;
  uint32_t safety(uint32_t x, uint32_t y) const { return tiles_.at(x * height_ + y).safety(); }

 private:
  uint32_t levels() const { return width_ + height_ - 1; }
  uint32_t observation(State state) const { return state.cell() * levels() + state.safety(); }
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
  std::vector<Action> towards_goal_;
};

}  // namespace gridrush
