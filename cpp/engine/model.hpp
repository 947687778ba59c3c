#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace gridrush {

// A finite MDP in compressed rows: the outcomes of action `a` in state `s` are the entries from
// `offsets[s * actions + a]` up to the next offset. A terminal state leads to itself for nothing.
struct Model {
  static constexpr size_t kMaxEntries = 50'000'000;

  std::vector<int32_t> offsets = {0};
  std::vector<int32_t> next_states;
  std::vector<double> probabilities;
  std::vector<float> rewards;
  std::vector<uint8_t> terminal;
  std::vector<double> start;

  // `entries` is an upper bound, checked before anything is allocated.
  Model(size_t states, size_t actions, size_t entries) {
    if (entries > kMaxEntries) {
      throw std::invalid_argument("the model would have up to " + std::to_string(entries) +
                                  " transitions; the limit is " + std::to_string(kMaxEntries));
    }
    offsets.reserve(states * actions + 1);
    next_states.reserve(entries);
    probabilities.reserve(entries);
    rewards.reserve(entries);
    terminal.resize(states);
    start.resize(states);
  }

  void add(size_t next_state, double probability, float reward) {
    next_states.push_back(static_cast<int32_t>(next_state));
    probabilities.push_back(probability);
    rewards.push_back(reward);
  }

  void end_action() { offsets.push_back(static_cast<int32_t>(next_states.size())); }

  void add_terminal_state(size_t state, size_t actions) {
    terminal[state] = 1;
    for (size_t action = 0; action < actions; ++action) {
      add(state, 1, 0);
      end_action();
    }
  }
};

}  // namespace gridrush
