#include "games/island/island.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace gridrush {
namespace {

constexpr uint32_t kUnreached = std::numeric_limits<uint32_t>::max();

}  // namespace

Island::Island(const std::vector<std::string>& map)
    : width_(map.empty() ? 0 : static_cast<uint32_t>(map[0].size())),
      height_(static_cast<uint32_t>(map.size())) {
  require(width_ <= kMaxSide && height_ <= kMaxSide, "the map is too large");
  for (const std::string& row : map) require(row.size() == width_, "the map is ragged");
  for (uint32_t x = 0; x < width_; ++x) {
    for (const std::string& row : map) letters_ += row[x];
  }
  for (const char needed : {'A', 'G', 'W'}) {
    require(letters_.find(needed) != std::string::npos, "the map needs a start, a goal and water");
  }

  const std::vector<uint32_t> to_water = distances_from('W', [](char) { return true; });
  for (uint32_t cell = 0; cell < letters_.size(); ++cell) {
    tiles_.push_back(State::of(cell, to_water[cell], letters_[cell] == 'G'));
  }
  start_ = tiles_[letters_.find('A')];
  for (const State tile : tiles_) {
    for (const Action action : kAllActions) {
      destinations_.push_back(tiles_[moved(tile.cell(), action)].word);
    }
  }
  plan_routes();
}

uint32_t Island::neighbour(uint32_t cell, Action action) const {
  const uint32_t x = cell / height_;
  const uint32_t y = cell % height_;
  switch (action) {
    case kRight:
      return x + 1 < width_ ? cell + height_ : cell;
    case kUp:
      return y > 0 ? cell - 1 : cell;
    case kLeft:
      return x > 0 ? cell - height_ : cell;
    default:
      return y + 1 < height_ ? cell + 1 : cell;
  }
}

uint32_t Island::moved(uint32_t cell, Action action) const {
  const uint32_t target = neighbour(cell, action);
  return letters_[target] == '#' ? cell : target;
}

template <class Passable>
std::vector<uint32_t> Island::distances_from(char letter, Passable passable) const {
  std::vector<uint32_t> distances(letters_.size(), kUnreached);
  std::vector<uint32_t> queue;
  const auto reach = [&](uint32_t cell, uint32_t distance) {
    distances[cell] = distance;
    queue.push_back(cell);
  };
  for (uint32_t cell = 0; cell < letters_.size(); ++cell) {
    if (letters_[cell] == letter) reach(cell, 0);
  }
  for (size_t head = 0; head < queue.size(); ++head) {
    const uint32_t cell = queue[head];
    for (const Action action : kAllActions) {
      const uint32_t next = neighbour(cell, action);
      if (distances[next] == kUnreached && passable(letters_[next])) {
        reach(next, distances[cell] + 1);
      }
    }
  }
  return distances;
}

// Among equally short routes, and where there is none, the expert keeps farthest from the water.
void Island::plan_routes() {
  const std::vector<uint32_t> to_goal =
      distances_from('G', [](char letter) { return letter != '#' && letter != 'W'; });
  for (const State tile : tiles_) {
    const auto badness = [&](Action action) {
      const uint32_t next = moved(tile.cell(), action);
      return std::pair(to_goal[next], -static_cast<int>(tiles_[next].safety()));
    };
    towards_goal_.push_back(std::ranges::min(kAllActions, {}, badness));
  }
}

void Island::save(State state, std::span<uint32_t> words) const {
  words[0] = state.cell() / height_;
  words[1] = state.cell() % height_;
}

bool Island::load(State& state, std::span<const uint32_t> words) const {
  if (words[0] >= width_ || words[1] >= height_) return false;
  state = tiles_[words[0] * height_ + words[1]];
  return letters_[state.cell()] != '#';
}

Model Island::model() const {
  Model model(states(), kActions, states() * kActions);
  Rng unused;
  for (size_t state = 0; state < states(); ++state) {
    const State tile = tiles_[state / levels()];
    const bool occurs = number(tile) == state && letters_[tile.cell()] != '#';
    if (!occurs || tile.on_water() || tile.on_goal()) {
      model.add_terminal_state(state, kActions);
      continue;
    }
    for (const Action action : kAllActions) {
      State next = tile;
      const float reward = step(next, action, unused).reward;
      model.add(number(next), 1, reward);
      model.end_action();
    }
  }
  model.start[number(start_)] = 1;
  return model;
}

}  // namespace gridrush
