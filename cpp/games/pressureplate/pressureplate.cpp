#include "games/pressureplate/pressureplate.hpp"

#include <cstdlib>

#include "games/pressureplate/rooms.hpp"

namespace gridrush::pressureplate {

PressurePlate::PressurePlate(const std::vector<std::string>& map, const Options& options)
    : options_(options), level_(map), sensor_(level_, options.sensor_range, options.variant) {
  tabulate_rewards(options.variant);
  const std::vector<size_t> shape = {agents(), sensor_.values()};
  if (options.bytes) {
    observation.bytes = observation.array<uint8_t>("", shape);
  } else {
    observation.floats = observation.array<float>("", shape);
  }
  named.cells = named.array<int32_t>("cells", {agents(), 2});
  named.open = named.array<bool>("open", {agents() - 1});
}

void PressurePlate::describe(const State& state, Output out) const {
  for (size_t agent = 0; agent < agents(); ++agent) {
    out[named.cells][2 * agent] = level_[state.cells[agent]].x;
    out[named.cells][2 * agent + 1] = level_[state.cells[agent]].y;
    if (agent + 1 < agents()) out[named.open][agent] = (state.open & door_of(agent)) != 0;
  }
}

// In its target's room an agent pays for its distance to the target; elsewhere, for each door on
// the way there. The published variant counts the doors on the way to the goal instead.
void PressurePlate::tabulate_rewards(Variant variant) {
  const Rooms rooms(level_);
  const std::vector<uint32_t> to_goal = rooms.doors_from(level_.goal());
  for (const uint32_t doors : to_goal) in_play_.push_back(doors != kUnreached);
  rewards_.resize(level_.cells() * agents());
  for (size_t agent = 0; agent < agents(); ++agent) {
    const Tile target = level_[level_.target(agent)];
    const std::vector<uint32_t> to_target = rooms.doors_from(level_.target(agent));
    const std::vector<uint32_t>& counted = variant == Variant::published ? to_goal : to_target;
    for (Cell cell = 0; cell < level_.cells(); ++cell) {
      const int distance =
          std::abs(level_[cell].x - target.x) + std::abs(level_[cell].y - target.y);
      rewards_[cell * agents() + agent] = to_target[cell] == 0
                                              ? static_cast<double>(-distance) / rooms.span()
                                              : static_cast<double>(-int64_t{counted[cell]});
    }
  }
}

template <class Word>
bool PressurePlate::place(State& state, std::span<const Word> coordinates) const {
  state = {};
  for (size_t agent = 0; agent < agents(); ++agent) {
    const Word x = coordinates[2 * agent];
    const Word y = coordinates[2 * agent + 1];
    if (!level_.contains(x, y)) return false;
    const Cell cell = level_.cell_at(x, y);
    if (!in_play_[cell] || is_taken(state, cell)) return false;
    state.cells[agent] = cell;
  }
  return true;
}

void PressurePlate::reset(State& state, Rng& /*rng*/, std::span<const int32_t> placement) const {
  require(placement.size() == 2 * agents() && place(state, placement) && !is_won(state),
          "the agents need a free cell each");
}

void PressurePlate::save(const State& state, std::span<uint32_t> words) const {
  for (size_t agent = 0; agent < agents(); ++agent) {
    words[2 * agent] = level_[state.cells[agent]].x;
    words[2 * agent + 1] = level_[state.cells[agent]].y;
  }
  words[2 * agents()] = state.open;
}

bool PressurePlate::load(State& state, std::span<const uint32_t> words) const {
  if (!place(state, words)) return false;
  const uint32_t open = words[2 * agents()];
  state.open = static_cast<Doors>(open);
  // Until the first step the doors are closed, also for agents that were placed on their plates.
  return open == pressed(state, agents()) || (open == 0 && !is_won(state));
}

}  // namespace gridrush::pressureplate
