// PressurePlate. The agents move one at a time in a random order; walls, other agents and doors
// that were closed when the step began block them. A door is open while its agent stands on its
// plate. The episode ends when any agent stands on the goal.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/game.hpp"
#include "engine/lazy.hpp"
#include "games/pressureplate/expert.hpp"
#include "games/pressureplate/level.hpp"
#include "games/pressureplate/sensor.hpp"
#include "games/pressureplate/team.hpp"

namespace gridrush::pressureplate {

struct Options {
  uint32_t sensor_range = 4;
  Variant variant = Variant::documented;
  bool bytes = false;  // Observations as uint8, not float32.
  bool team_reward = false;
};

class PressurePlate {
 public:
  using Action = pressureplate::Action;
  using State = pressureplate::State;
  static constexpr uint32_t kActions = 5;

  // A view, valid until the state changes. An array would be cleared and copied in full.
  struct Reward {
    const double* table = nullptr;
    const Cell* cells = nullptr;
    size_t agents = 0;

    double operator[](size_t agent) const { return table[cells[agent] * agents + agent]; }
  };

  PressurePlate(const std::vector<std::string>& map, const Options& options);

  size_t agents() const { return level_.agents(); }
  bool team_reward() const { return options_.team_reward; }

  void reset(State& state, Rng& rng) const {
    state = {};
    std::ranges::copy(level_.starts(), state.cells.begin());
    rng.shuffle(std::span(state.cells.data(), agents()));
  }
  // `placement` is each agent's x and y.
  void reset(State& state, Rng& rng, std::span<const int32_t> placement) const;

  Outcome<Reward> step(State& state, std::span<const Action> actions, Rng& rng) const {
    const bool won = with_team_size(agents(), [&](auto team) {
      Crowd<kMostAgents<decltype(team)>> crowd(state);
      Turns turns;
      Rng stream = rng;
      for (size_t waiting = team; waiting > 0; --waiting) {
        const size_t agent = turns.draw(waiting, stream);
        const Cell from = state.cells[agent];
        const Cell to = level_.next(from, actions[agent]);
        const bool blocked = either(!level_.is_passable(to, state.open), crowd.holds(to));
        crowd.move_if(!blocked, agent, from, to);
      }
      crowd.store(state);
      rng = stream;
      state.open = pressed(state, team);
      return crowd.holds(level_.goal());
    });
    return {{rewards_.data(), state.cells.data(), agents()}, won};
  }

  bool is_won(const State& state) const { return is_taken(state, level_.goal()); }

  struct : Fields {
    Array<float> floats;
    Array<uint8_t> bytes;
  } observation;
  template <class Visit>
  void with_observer(Visit visit) const {
    const auto write_as = [&](auto field) {
      visit([=, this](const State& state, Output out) { sensor_.observe(state, out[field]); });
    };
    options_.bytes ? write_as(observation.bytes) : write_as(observation.floats);
  }

  Fields info;
  void inform(const State& /*state*/, Output /*out*/) const {}

  struct : Fields {
    Array<int32_t> cells;  // Each agent's x and y.
    Array<bool> open;      // By door.
  } named;
  void describe(const State& state, Output out) const;

  // Each agent's x and y, then a bit for each open door.
  size_t saved_words() const { return 2 * agents() + 1; }
  void save(const State& state, std::span<uint32_t> words) const;
  bool load(State& state, std::span<const uint32_t> words) const;

  void prepare_expert() const {
    expert_.prepare([&] { return Expert(level_); });
  }
  void expert(const State& state, std::span<Action> actions) const {
    expert_->choose(state, actions);
  }

  Effort effort() const {
    const auto count = static_cast<double>(agents());
    return {.step = 6 * count, .reset = 3 * count};
  }

 private:
  static bool is_taken(const State& state, Cell cell) {
    return Crowd<kMaxAgents>(state).holds(cell);
  }

  Doors pressed(const State& state, size_t team) const {
    Doors doors = 0;
    for (size_t agent = 0; agent + 1 < team; ++agent) {
      doors |= Doors{state.cells[agent] == level_.target(agent)} << agent;
    }
    return doors;
  }

  void tabulate_rewards(Variant variant);
  template <class Word>
  bool place(State& state, std::span<const Word> coordinates) const;

  Options options_;
  Level level_;
  Sensor sensor_;
  std::vector<double> rewards_;  // By cell, then agent.
  std::vector<bool> in_play_;    // Whether a cell is joined to the goal when all doors are open.
  Lazy<Expert> expert_;
};

}  // namespace gridrush::pressureplate
