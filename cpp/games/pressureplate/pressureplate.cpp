#include "games/pressureplate/pressureplate.hpp"

#include "engine/thread_pool.hpp"

namespace gridrush::pressureplate {

PressurePlate::PressurePlate(const std::vector<Map>& maps, const Options& options)
    : options_(options),
      sensor_(options.sensor_range, options.variant),
      atlas_(maps, sensor_, options.variant) {
  require(options.pool || maps.size() == 1, "several maps need a pool");
  const std::vector<size_t> shape = {agents(), sensor_.values()};
  if (options.bytes) {
    observation.bytes = observation.array<uint8_t>("", shape);
  } else {
    observation.floats = observation.array<float>("", shape);
  }
  if (options.pool) info.layout_index = info.scalar<int64_t>("layout_index");
  named.cells = named.array<int32_t>("cells", {agents(), 2});
  named.open = named.array<bool>("open", {agents() - 1});
  named.layout_index = named.scalar<int64_t>("layout_index");
}

void PressurePlate::describe(const State& state, Output out) const {
  const Level& level = atlas_.level(state.page);
  for (size_t agent = 0; agent < agents(); ++agent) {
    out[named.cells][2 * agent] = level[state.cells[agent]].x;
    out[named.cells][2 * agent + 1] = level[state.cells[agent]].y;
    if (agent + 1 < agents()) out[named.open][agent] = (state.open & door_of(agent)) != 0;
  }
  out[named.layout_index] = state.page.number;
}

template <class Word>
bool PressurePlate::place(State& state, uint32_t number, std::span<const Word> coordinates) const {
  if (number >= atlas_.levels().size()) return false;
  state = {.page = atlas_.page(number)};
  const Level& level = atlas_.level(state.page);
  for (size_t agent = 0; agent < agents(); ++agent) {
    const Word x = coordinates[2 * agent];
    const Word y = coordinates[2 * agent + 1];
    if (!level.contains(x, y)) return false;
    const Cell cell = level.cell_at(x, y);
    if (atlas_.sheet(state.page).barrier(cell) == kWall || is_taken(state, cell)) return false;
    state.cells[agent] = cell;
  }
  return true;
}

void PressurePlate::reset(State& state, Rng& rng, std::span<const int32_t> placement) const {
  const auto number = static_cast<uint32_t>(placement.size() % 2 == 1 ? placement[0] : 0);
  require(number < atlas_.levels().size(), "the pool has no such map");
  const std::span<const int32_t> cells = placement.subspan(placement.size() % 2);
  if (cells.empty()) return start(state, number, rng);
  require(cells.size() == 2 * agents() && place(state, number, cells) && !is_won(state),
          "the agents need a free cell each");
}

void PressurePlate::save(const State& state, std::span<uint32_t> words) const {
  const Sheet sheet = atlas_.sheet(state.page);
  for (size_t agent = 0; agent < agents(); ++agent) {
    words[2 * agent] = sheet.position(state.cells[agent]) % 256;
    words[2 * agent + 1] = sheet.position(state.cells[agent]) / 256;
  }
  words[2 * agents()] = state.open;
  if (options_.pool) words[2 * agents() + 1] = state.page.number;
}

bool PressurePlate::load(State& state, std::span<const uint32_t> words) const {
  if (!place(state, options_.pool ? words[2 * agents() + 1] : 0, words)) return false;
  const uint32_t open = words[2 * agents()];
  const uint32_t pressed = targets_held(state, atlas_.sheet(state.page), agents()) & ~kGoalBit;
  state.open = open;
  // Until the first step the doors are closed, also for agents that were placed on their plates.
  return open == pressed || (open == 0 && !is_won(state));
}

void PressurePlate::prepare_expert() const {
  experts_.prepare([&] {
    std::vector<Expert> experts;
    for (const Level& level : atlas_.levels()) {
      check_interrupt();
      experts.emplace_back(level);
    }
    return experts;
  });
}

}  // namespace gridrush::pressureplate
