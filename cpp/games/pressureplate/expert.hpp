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

  // For one agent on one cell.
  struct Advice {
    Cell onward = 0;          // The next cell on its best way to the target.
    uint8_t nearer = 0;       // A bit for each direction that takes it nearer.
    bool is_trapped = false;  // In a pocket, with a closed door or a held plate on that way.
  };

  Advice advice(size_t agent, Cell cell) const { return advice_[agent * level_.cells() + cell]; }
  void rank_agents();
  void advise(size_t agent, const std::vector<uint32_t>& costs);
  void mark_pockets();

  const Level& level_;
  std::vector<size_t> ranking_;
  std::vector<Advice> advice_;
  std::vector<bool> is_pocket_;  // Whether an agent on a plate could shut the cell in.
  bool has_traps_ = false;
};

}  // namespace gridrush::pressureplate
