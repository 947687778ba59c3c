#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "games/pressureplate/level.hpp"

namespace gridrush::pressureplate {

// The agents are ranked in an order in which their plates can be reached. The first who is not yet
// on its target and has an open route leads, and has the right of way: whoever stands on its route
// steps aside, and the others walk to their own targets without entering that route. So the leader
// arrives whatever order the moves are made in, and the next agent takes over.
class Expert {
 public:
  explicit Expert(const Level& level);

  void choose(const State& state, std::span<Action> actions) const;

 private:
  class Plan;

  void rank_agents();
  void mark_pockets();

  const Level& level_;
  std::vector<size_t> ranking_;
  // For each agent and cell, the cost of the way to its target and the first move on that way.
  std::vector<std::vector<uint32_t>> costs_;
  std::vector<std::vector<Action>> moves_;
  std::vector<bool> is_pocket_;  // Whether an agent on a plate could shut the cell in.
};

}  // namespace gridrush::pressureplate
