// PressurePlate. The agents move one at a time in a random order; walls, other agents and doors
// that were closed when the step began block them. A door is open while its agent stands on its
// plate. The episode ends when any agent stands on the goal.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/game.hpp"
#include "engine/lazy.hpp"
#include "games/pressureplate/atlas.hpp"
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
  bool pool = false;  // The info and the stored state say which map is played.
};

class PressurePlate {
 public:
  using Action = pressureplate::Action;
  using State = pressureplate::State;
  static constexpr uint32_t kActions = 5;

  // A view, valid until the state changes. An array would be cleared and copied in full.
  struct Reward {
    const double* values = nullptr;
    Sheet sheet{nullptr, 0};
    const Cell* cells = nullptr;

    double operator[](size_t agent) const { return values[sheet.reward(cells[agent], agent)]; }
  };

  PressurePlate(const std::vector<Map>& maps, const Options& options);

  size_t agents() const { return atlas_.agents(); }
  bool team_reward() const { return options_.team_reward; }

  void reset(State& state, Rng& rng) const {
    const auto levels = static_cast<uint32_t>(atlas_.levels().size());
    start(state, levels > 1 ? rng.below(levels) : 0, rng);
  }
  // `placement` is a pool's choice of map, then each agent's x and y. Either may be left out.
  void reset(State& state, Rng& rng, std::span<const int32_t> placement) const;

  Outcome<Reward> step(State& state, std::span<const Action> actions, Rng& rng) const {
    const Sheet sheet = atlas_.sheet(state.page);
    const Doors pressed = with_team_size(agents(), [&](auto team) {
      constexpr size_t kMost = kMostAgents<decltype(team)>;
      // One who stays, or walks into a barrier, wants its own cell and finds it taken.
      std::array<Cell, kMost> wanted;
      for (size_t agent = 0; agent < team; ++agent) {
        const int from = state.cells[agent];
        sheet.prefetch(state.cells[agent]);  // It is read after the moves if the agent stays.
        const int to = from + state.page.strides[actions[agent]];
        const bool is_barred = (sheet.barrier(static_cast<Cell>(to)) & ~state.open) != 0;
        wanted[agent] = static_cast<Cell>(select(is_barred, from, to));
      }
      Crowd<kMost> crowd(state);
      Turns turns;
      Rng stream = rng;
      for (size_t waiting = team; waiting > 0; --waiting) {
        const size_t agent = turns.draw(waiting, stream);
        crowd.move_if_free(agent, wanted[agent]);
      }
      crowd.store(state);
      rng = stream;
      return targets_held(state, sheet, team);
    });
    state.open = pressed & ~kGoalBit;
    return {{atlas_.rewards(), sheet, state.cells.data()}, (pressed & kGoalBit) != 0};
  }

  bool is_won(const State& state) const { return is_taken(state, state.page.goal); }

  struct : Fields {
    Array<float> floats;
    Array<uint8_t> bytes;
  } observation;
  template <class Visit>
  void with_observer(Visit visit) const {
    const auto write_as = [&](auto field) {
      with_team_size(agents(), [&](auto team) {
        sensor_.with_count([&](auto count) {
          visit([=, this](const State& state, Output out) {
            const Page& page = state.page;
            sensor_.observe(atlas_.level(page), atlas_.sheet(page), state, team, count, out[field]);
          });
        });
      });
    };
    options_.bytes ? write_as(observation.bytes) : write_as(observation.floats);
  }

  struct : Fields {
    Scalar<int64_t> layout_index;
  } info;
  void inform(const State& state, Output out) const {
    if (options_.pool) out[info.layout_index] = state.page.number;
  }

  struct : Fields {
    Array<int32_t> cells;  // Each agent's x and y.
    Array<bool> open;      // By door.
    Scalar<int64_t> layout_index;
  } named;
  void describe(const State& state, Output out) const;

  // Each agent's x and y, then a bit for each open door, then in a pool the map's number.
  size_t saved_words() const { return 2 * agents() + 1 + options_.pool; }
  void save(const State& state, std::span<uint32_t> words) const;
  bool load(State& state, std::span<const uint32_t> words) const;

  void prepare_expert() const;
  void expert(const State& state, std::span<Action> actions) const {
    (*experts_)[state.page.number].choose(state, actions);
  }

  Effort effort() const {
    const auto count = static_cast<double>(agents());
    return {.step = 6 * count, .reset = 3 * count};
  }

 private:
  static bool is_taken(const State& state, Cell cell) {
    Cell count = 0;  // A narrow count, and no early exit, make this one vector comparison.
    for (const Cell taken : state.cells) count += taken == cell;
    return count != 0;
  }

  // The doors whose agents stand on their plates, and kGoalBit if anyone stands on the goal.
  static Doors targets_held(const State& state, Sheet sheet, size_t team) {
    Doors held = 0;
    for (size_t agent = 0; agent < team; ++agent) {
      held |= sheet.target(state.cells[agent]) & (door_of(agent) | kGoalBit);
    }
    return held;
  }

  void start(State& state, uint32_t number, Rng& rng) const {
    state = {.page = atlas_.page(number)};
    std::ranges::copy(atlas_.level(state.page).starts(), state.cells.begin());
    rng.shuffle(std::span(state.cells.data(), agents()));
  }

  template <class Word>
  bool place(State& state, uint32_t number, std::span<const Word> coordinates) const;

  Options options_;
  Sensor sensor_;
  Atlas atlas_;
  Lazy<std::vector<Expert>> experts_;
};

}  // namespace gridrush::pressureplate
