#include "games/pressureplate/expert.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "games/pressureplate/search.hpp"

namespace gridrush::pressureplate {
namespace {

// The price of a cell that ought to be blocked: more than any walk that avoids such cells.
constexpr uint32_t kDetour = 1 << 15;
static_assert(kDetour > kMaxCells);

}  // namespace

// The moves of one step.
class Expert::Plan {
 public:
  Plan(const Expert& expert, const State& state, std::span<Action> actions)
      : expert_(expert), level_(expert.level_), state_(state), actions_(actions) {
    std::fill_n(marks_.begin(), level_.cells(), 0);
    for (size_t agent = 0; agent < actions.size(); ++agent) {
      actions[agent] = kStay;
      marks_[state.cells[agent]] = kTaken;
    }
  }

  void make() {
    if (expert_.has_traps_ && rescue()) return;
    Route route(level_);
    for (const size_t agent : expert_.ranking_) {
      const Cell cell = state_.cells[agent];
      if (cell == level_.target(agent)) {
        marks_[cell] |= kSettled;
        held_ |= door_of(agent) & state_.open;
      } else if (open_route(agent, cell, route)) {
        return lead(agent, route);
      }
    }
    follow();
  }

 private:
  enum Mark : uint8_t {
    kTaken = 1,    // By an agent other than the leader.
    kClaimed = 2,  // By a move of this step, or as the leader's route.
    kSettled = 4,  // By one who ranks before the leader and has arrived.
  };

  // An agent whom another's plate could shut in gets out first, even if that one must step off.
  bool rescue() {
    for (const size_t agent : expert_.ranking_) {
      const Cell cell = state_.cells[agent];
      if (!expert_.advice(agent, cell).is_trapped) continue;
      const auto is_out = [&](Cell next) { return !expert_.is_pocket_[next]; };
      if (Route route(level_); search_route(cell, is_out, route)) {
        lead(agent, route);
        return true;
      }
    }
    return false;
  }

  // The planned route if it is open, or else the shortest that is.
  bool open_route(size_t agent, Cell from, Route& route) const {
    const Cell target = level_.target(agent);
    route.clear();
    route.push_back(from);
    for (Cell cell = from; cell != target;) {
      cell = expert_.advice(agent, cell).onward;
      if (!is_open(cell)) return search_route(from, [&](Cell end) { return end == target; }, route);
      route.push_back(cell);
    }
    return true;
  }

  template <class Wanted>
  bool search_route(Cell from, Wanted is_wanted, Route& route) const {
    Search search(level_, from);
    if (!search.find([&](Cell cell) { return is_open(cell); }, is_wanted)) return false;
    search.trace(route);
    return true;
  }

  void lead(size_t leader, std::span<const Cell> route) {
    marks_[route[0]] &= ~kTaken;
    if (blockers(route) == 0) {
      actions_[leader] = Level::direction(route[0], route[1]);
      for (const Cell cell : route.subspan(1)) marks_[cell] |= kClaimed;
      follow();
    } else if (can_clear(route)) {
      advance(route);
    } else if (!has_space_behind(route) || !back_off(leader)) {
      // In a packed room the route can only be cleared a cell at a time.
      advance(route.first(2));
    }
  }

  // Whoever has no move yet takes a step towards its target, where that is in nobody's way.
  void follow() {
    for (const size_t agent : expert_.ranking_) {
      if (actions_[agent] != kStay) continue;
      const Cell from = state_.cells[agent];
      for (unsigned ways = expert_.advice(agent, from).nearer; ways != 0; ways &= ways - 1) {
        const auto direction = static_cast<Action>(std::countr_zero(ways));
        const Cell to = level_.next(from, direction);
        if (!is_free(to) || !level_.is_passable(to, state_.open)) continue;
        actions_[agent] = direction;
        marks_[to] |= kClaimed;
        marks_[from] &= ~kTaken;
        break;
      }
    }
  }

  // The leader steps forward unless that would shut in someone who still has to leave its route.
  void advance(std::span<const Cell> route) {
    const CellSet on_route(level_, route);
    for (const Cell cell : route.subspan(1)) {
      if (is(kTaken, cell)) step_aside(cell, route[0], on_route);
    }
    if (is_free(route[1]) && can_clear(route.subspan(1))) move(route[0], route[1]);
  }

  // The leader has someone ahead in a dead end. It makes for the nearest cell from which it can let
  // them out, which is always next to a fork.
  bool back_off(size_t leader) {
    Search search(level_, state_.cells[leader]);
    Route route(level_);
    const auto lets_them_out = [&](Cell cell) {
      const auto leads_to_fork = [&](Action way) { return is_fork(level_.next(cell, way)); };
      if (cell == state_.cells[leader] || std::ranges::none_of(kDirections, leads_to_fork))
        return false;
      if (!open_route(leader, cell, route) || !can_clear(route)) return false;
      search.trace(route);
      return can_clear(route);
    };
    const auto is_passable = [&](Cell cell) { return is_usable(cell); };
    if (!search.find(is_passable, lets_them_out)) return false;
    advance(route);
    return true;
  }

  // Shifts the agents between a blocker and the nearest refuge towards that refuge.
  void step_aside(Cell blocker, Cell leader, const CellSet& on_route) {
    Search search(level_, blocker);
    const auto is_passable = [&](Cell cell) { return cell != leader && is_usable(cell); };
    if (!search.find(is_passable, [&](Cell cell) { return is_refuge(cell, on_route); })) {
      return;
    }
    Route way(level_);
    search.trace(way);
    bool vacated = false;
    for (size_t at = way.size() - 1; at > 0; --at) {
      const bool has_room = !is(kClaimed, way[at]) && (vacated || !is(kTaken, way[at]));
      vacated = has_room && is(kTaken, way[at - 1]) && move(way[at - 1], way[at]);
    }
  }

  // Whether all who stand on a route can reach a refuge without passing its first cell.
  bool can_clear(std::span<const Cell> route) const {
    size_t missing = blockers(route);
    if (missing == 0) return true;
    const CellSet on_route(level_, route);
    return Search(level_, route[1])
        .find([&](Cell cell) { return cell != route[0] && is_usable(cell); },
              [&](Cell cell) { return is_refuge(cell, on_route) && --missing == 0; });
  }

  // Whether the leader separates some cells from those ahead of it.
  bool has_space_behind(std::span<const Cell> route) const {
    const auto is_passable = [&](Cell cell) { return cell != route[0] && is_usable(cell); };
    return std::ranges::any_of(kDirections, [&](Action direction) {
      const Cell side = level_.next(route[0], direction);
      return is_usable(side) &&
             !Search(level_, route[1]).find(is_passable, [&](Cell cell) { return cell == side; });
    });
  }

  size_t blockers(std::span<const Cell> route) const {
    return std::ranges::count_if(route.subspan(1), [&](Cell cell) { return is(kTaken, cell); });
  }
  bool is(int marks, Cell cell) const { return (marks_[cell] & marks) != 0; }
  bool is_free(Cell cell) const { return !is(kTaken | kClaimed, cell); }
  bool is_open(Cell cell) const {
    return !is(kSettled, cell) && level_.is_passable(cell, state_.open);
  }
  // Open, and sure to stay so.
  bool is_usable(Cell cell) const { return !is(kSettled, cell) && level_.is_passable(cell, held_); }
  bool is_refuge(Cell cell, const CellSet& on_route) const {
    return !on_route[cell] && !is(kTaken, cell) && !expert_.is_pocket_[cell];
  }
  bool is_fork(Cell cell) const {
    const auto is_exit = [&](Action direction) { return is_usable(level_.next(cell, direction)); };
    return is_usable(cell) && std::ranges::count_if(kDirections, is_exit) > 2;
  }

  // Returns false if the agent has a move already.
  bool move(Cell from, Cell to) {
    Action& action = actions_[std::ranges::find(state_.cells, from) - state_.cells.begin()];
    if (action != kStay) return false;
    action = Level::direction(from, to);
    marks_[to] |= kClaimed;
    return true;
  }

  const Expert& expert_;
  const Level& level_;
  const State& state_;
  std::span<Action> actions_;
  Doors held_ = 0;  // The doors that the settled hold open.
  std::array<uint8_t, kMaxCells> marks_;
};

Expert::Expert(const Level& level) : level_(level), advice_(level.agents() * level.cells()) {
  mark_pockets();
  rank_agents();
}

// Each agent plans for the time when those before it hold their plates and no other door is open.
// Of the plates within reach the farthest comes first, since a nearer one may lie on the way to it.
void Expert::rank_agents() {
  ranking_.resize(level_.agents());
  std::iota(ranking_.begin(), ranking_.end(), 0);
  CellSet settled(level_);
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
    advise(*next, level_.costs_from({&target, 1}, price));
    settled.insert(target);
    held |= door_of(*next);
  }
}

// `costs` are those of the way from each cell to the agent's target.
void Expert::advise(size_t agent, const std::vector<uint32_t>& costs) {
  for (Cell cell = 0; cell < level_.cells(); ++cell) {
    Advice& advice = advice_[agent * level_.cells() + cell];
    if (costs[cell] == kUnreached) continue;
    advice.is_trapped = is_pocket_[cell] && costs[cell] >= kDetour;
    has_traps_ |= advice.is_trapped;
    const auto cost_of = [&](Action direction) { return costs[level_.next(cell, direction)]; };
    advice.onward = level_.next(cell, std::ranges::min(kDirections, {}, cost_of));
    for (const Action way : kDirections) advice.nearer |= (cost_of(way) < costs[cell]) << way;
  }
}

void Expert::mark_pockets() {
  CellSet plates(level_);
  for (size_t agent = 0; agent + 1 < level_.agents(); ++agent) plates.insert(level_.target(agent));
  std::vector<Cell> ends = level_.starts();
  ends.push_back(level_.goal());
  const auto price = [&](Cell from, Cell /*to*/) { return plates[from] ? kUnreached : 0; };
  for (const uint32_t cost : level_.costs_from(ends, price)) is_pocket_.push_back(cost != 0);
}

void Expert::choose(const State& state, std::span<Action> actions) const {
  Plan(*this, state, actions).make();
}

}  // namespace gridrush::pressureplate
