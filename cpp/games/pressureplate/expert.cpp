#include "games/pressureplate/expert.hpp"

#include <algorithm>
#include <bitset>
#include <numeric>
#include <optional>
#include <utility>

namespace gridrush::pressureplate {
namespace {

using Cells = std::bitset<kMaxCells>;
using Route = std::vector<Cell>;  // From where the walker stands to where it wants to be.

// The price of a cell that ought to be blocked: more than any walk that avoids such cells.
constexpr uint32_t kDetour = 1 << 15;
static_assert(kDetour > kMaxCells);

// A breadth-first search that remembers its paths.
class Search {
 public:
  explicit Search(Cell origin) : visits_{{origin, 0}} { seen_.set(origin); }

  // Goes on until `is_wanted` accepts a cell, and returns whether it did.
  template <class Passable, class Wanted>
  bool find(const Level& level, Passable is_passable, Wanted is_wanted) {
    for (; head_ < visits_.size(); ++head_) {
      const Cell cell = visits_[head_].first;
      if (is_wanted(cell)) return true;
      for (const Action direction : kDirections) {
        const Cell next = level.next(cell, direction);
        if (seen_[next] || !is_passable(next)) continue;
        seen_.set(next);
        visits_.emplace_back(next, head_);
      }
    }
    return false;
  }

  // The way to the cell that `is_wanted` was last asked about.
  Route route() const {
    Route cells;
    for (size_t at = head_; at != 0; at = visits_[at].second) cells.push_back(visits_[at].first);
    cells.push_back(visits_[0].first);
    std::ranges::reverse(cells);
    return cells;
  }

 private:
  Cells seen_;
  std::vector<std::pair<Cell, size_t>> visits_;  // A cell, and the visit that it was reached from.
  size_t head_ = 0;
};

Cells cells_of(std::span<const Cell> route) {
  Cells cells;
  for (const Cell cell : route) cells.set(cell);
  return cells;
}

}  // namespace

// The moves of one step.
class Expert::Plan {
 public:
  Plan(const Expert& expert, const State& state, std::span<Action> actions)
      : expert_(expert), level_(expert.level_), state_(state), actions_(actions) {
    std::ranges::fill(actions, kStay);
    taken_ = cells_of({state.cells.data(), actions.size()});
  }

  void make() {
    if (rescue()) return;
    for (const size_t agent : expert_.ranking_) {
      const Cell cell = state_.cells[agent];
      if (cell == level_.target(agent)) {
        settled_.set(cell);
        held_ |= door_of(agent) & state_.open;
      } else if (const std::optional<Route> route = open_route(agent, cell)) {
        return lead(agent, *route);
      }
    }
    follow();
  }

 private:
  // An agent whom another's plate could shut in gets out first, even if that one must step off.
  bool rescue() {
    for (const size_t agent : expert_.ranking_) {
      const Cell cell = state_.cells[agent];
      if (!expert_.is_pocket_[cell] || expert_.costs_[agent][cell] < kDetour) continue;
      const auto is_out = [&](Cell next) { return !expert_.is_pocket_[next]; };
      if (const std::optional<Route> route = search_route(cell, is_out)) {
        lead(agent, *route);
        return true;
      }
    }
    return false;
  }

  // The planned route if it is open, or else the shortest that is.
  std::optional<Route> open_route(size_t agent, Cell from) const {
    const Cell target = level_.target(agent);
    Route route;
    route.reserve(expert_.costs_[agent][from] % kDetour + 1);
    for (route.push_back(from); route.back() != target;) {
      const Action move = expert_.moves_[agent][route.back()];
      route.push_back(level_.next(route.back(), move));
      if (move == kStay || !is_open(route.back())) {
        return search_route(from, [&](Cell cell) { return cell == target; });
      }
    }
    return route;
  }

  template <class Wanted>
  std::optional<Route> search_route(Cell from, Wanted is_wanted) const {
    Search search(from);
    if (!search.find(level_, [&](Cell cell) { return is_open(cell); }, is_wanted)) return {};
    return search.route();
  }

  void lead(size_t leader, const Route& route) {
    taken_.reset(route[0]);
    if (blockers(route) == 0) {
      move(route[0], route[1]);
      for (const Cell cell : std::span(route).subspan(1)) claimed_.set(cell);
      follow();
    } else if (can_clear(route)) {
      advance(route);
    } else if (!has_space_behind(route) || !back_off(leader)) {
      // In a packed room the route can only be cleared a cell at a time.
      advance(std::span(route).first(2));
    }
  }

  // Whoever has no move yet takes a step towards its target, where that is in nobody's way.
  void follow() {
    for (const size_t agent : expert_.ranking_) {
      if (actions_[agent] != kStay) continue;
      const Cell from = state_.cells[agent];
      const std::vector<uint32_t>& costs = expert_.costs_[agent];
      for (const Action direction : kDirections) {
        const Cell to = level_.next(from, direction);
        if (costs[to] >= costs[from] || !is_free(to) || !level_.is_passable(to, state_.open)) {
          continue;
        }
        move(from, to);
        taken_.reset(from);
        break;
      }
    }
  }

  // The leader steps forward unless that would shut in someone who still has to leave its route.
  void advance(std::span<const Cell> route) {
    const Cells on_route = cells_of(route);
    for (const Cell cell : route.subspan(1)) {
      if (taken_[cell]) step_aside(cell, route[0], on_route);
    }
    if (is_free(route[1]) && can_clear(route.subspan(1))) move(route[0], route[1]);
  }

  // The leader has someone ahead in a dead end. It makes for the nearest cell from which it can let
  // them out, which is always next to a fork.
  bool back_off(size_t leader) {
    Search search(state_.cells[leader]);
    const auto lets_them_out = [&](Cell cell) {
      const auto leads_to_fork = [&](Action way) { return is_fork(level_.next(cell, way)); };
      if (cell == state_.cells[leader] || std::ranges::none_of(kDirections, leads_to_fork))
        return false;
      const std::optional<Route> onward = open_route(leader, cell);
      return onward && can_clear(*onward) && can_clear(search.route());
    };
    const auto is_passable = [&](Cell cell) { return is_usable(cell); };
    if (!search.find(level_, is_passable, lets_them_out)) return false;
    advance(search.route());
    return true;
  }

  // Shifts the agents between a blocker and the nearest refuge towards that refuge.
  void step_aside(Cell blocker, Cell leader, const Cells& on_route) {
    Search search(blocker);
    const auto is_passable = [&](Cell cell) { return cell != leader && is_usable(cell); };
    if (!search.find(level_, is_passable, [&](Cell cell) { return is_refuge(cell, on_route); })) {
      return;
    }
    const Route way = search.route();
    bool vacated = false;
    for (size_t at = way.size() - 1; at > 0; --at) {
      const bool has_room = !claimed_[way[at]] && (vacated || !taken_[way[at]]);
      vacated = has_room && taken_[way[at - 1]] && move(way[at - 1], way[at]);
    }
  }

  // Whether all who stand on a route can reach a refuge without passing its first cell.
  bool can_clear(std::span<const Cell> route) const {
    size_t missing = blockers(route);
    if (missing == 0) return true;
    const Cells on_route = cells_of(route);
    return Search(route[1]).find(
        level_, [&](Cell cell) { return cell != route[0] && is_usable(cell); },
        [&](Cell cell) { return is_refuge(cell, on_route) && --missing == 0; });
  }

  // Whether the leader separates some cells from those ahead of it.
  bool has_space_behind(const Route& route) const {
    const auto is_passable = [&](Cell cell) { return cell != route[0] && is_usable(cell); };
    return std::ranges::any_of(kDirections, [&](Action direction) {
      const Cell side = level_.next(route[0], direction);
      return is_usable(side) &&
             !Search(route[1]).find(level_, is_passable, [&](Cell cell) { return cell == side; });
    });
  }

  size_t blockers(std::span<const Cell> route) const {
    return std::ranges::count_if(route.subspan(1), [&](Cell cell) { return taken_[cell]; });
  }
  bool is_free(Cell cell) const { return !taken_[cell] && !claimed_[cell]; }
  bool is_open(Cell cell) const { return !settled_[cell] && level_.is_passable(cell, state_.open); }
  // Open, and sure to stay so.
  bool is_usable(Cell cell) const { return !settled_[cell] && level_.is_passable(cell, held_); }
  bool is_refuge(Cell cell, const Cells& on_route) const {
    return !on_route[cell] && !taken_[cell] && !expert_.is_pocket_[cell];
  }
  bool is_fork(Cell cell) const {
    const auto is_exit = [&](Action direction) { return is_usable(level_.next(cell, direction)); };
    return is_usable(cell) && std::ranges::count_if(kDirections, is_exit) > 2;
  }

  // Returns false if the agent has a move already.
  bool move(Cell from, Cell to) {
    Action& action = actions_[std::ranges::find(state_.cells, from) - state_.cells.begin()];
    if (action != kStay) return false;
    action =
        *std::ranges::find(kDirections, to, [&](Action way) { return level_.next(from, way); });
    claimed_.set(to);
    return true;
  }

  const Expert& expert_;
  const Level& level_;
  const State& state_;
  std::span<Action> actions_;
  Cells taken_;     // By an agent other than the leader.
  Cells claimed_;   // By a move of this step, or as the leader's route.
  Cells settled_;   // By those who rank before the leader and have arrived.
  Doors held_ = 0;  // The doors that they hold open.
};

Expert::Expert(const Level& level) : level_(level), costs_(level.agents()), moves_(level.agents()) {
  rank_agents();
  mark_pockets();
  for (size_t agent = 0; agent < level.agents(); ++agent) {
    const std::vector<uint32_t>& costs = costs_[agent];
    moves_[agent].assign(level.cells(), kStay);
    for (Cell cell = 0; cell < level.cells(); ++cell) {
      if (costs[cell] == kUnreached || costs[cell] == 0) continue;
      moves_[agent][cell] = std::ranges::min(
          kDirections, {}, [&](Action direction) { return costs[level.next(cell, direction)]; });
    }
  }
}

// Each agent plans for the time when those before it hold their plates and no other door is open.
// Of the plates within reach the farthest comes first, since a nearer one may lie on the way to it.
void Expert::rank_agents() {
  ranking_.resize(level_.agents());
  std::iota(ranking_.begin(), ranking_.end(), 0);
  Cells settled;
  Doors held = 0;
  const auto price = [&](Cell /*from*/, Cell to) {
    return level_.is_passable(to, held) && !settled[to] ? 1 : kDetour + 1;
  };
  for (auto next = ranking_.begin(); next != ranking_.end(); ++next) {
    const std::vector<uint32_t> from_start = level_.costs_from(level_.starts(), price);
    const auto lateness = [&](size_t agent) {
      const uint32_t cost = from_start[level_.target(agent)];
      return std::pair(cost / kDetour, kDetour - cost % kDetour);
    };
    std::iter_swap(next, std::ranges::min_element(next, ranking_.end() - 1, {}, lateness));
    const Cell target = level_.target(*next);
    costs_[*next] = level_.costs_from({&target, 1}, price);
    settled.set(target);
    held |= door_of(*next);
  }
}

void Expert::mark_pockets() {
  Cells plates;
  for (size_t agent = 0; agent + 1 < level_.agents(); ++agent) plates.set(level_.target(agent));
  std::vector<Cell> ends = level_.starts();
  ends.push_back(level_.goal());
  const auto price = [&](Cell from, Cell /*to*/) { return plates[from] ? kUnreached : 0; };
  for (const uint32_t cost : level_.costs_from(ends, price)) is_pocket_.push_back(cost != 0);
}

void Expert::choose(const State& state, std::span<Action> actions) const {
  Plan(*this, state, actions).make();
}

}  // namespace gridrush::pressureplate
