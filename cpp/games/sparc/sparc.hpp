// SPaRC. The agent draws a path from the start, one position a step, and the episode ends at the
// puzzle's end, in a dead end or at the step limit. A path that obeys the rules (rules.hpp) earns 1
// and any other ending -1. Before that, getting further along some solution than before earns 0.01.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "engine/game.hpp"
#include "engine/simd.hpp"
#include "games/sparc/deck.hpp"
#include "games/sparc/observers.hpp"

namespace gridrush::sparc {

using Observer = std::variant<DictObserver, TensorObserver, TextObserver>;

struct Options {
  bool traceback;
  uint32_t max_steps;
  bool shuffle;
};

class Sparc {
 public:
  enum Action : uint8_t { kRight, kUp, kLeft, kDown };
  using Reward = double;
  static constexpr uint32_t kActions = 4;
  static constexpr uint32_t kMaxMoves = 2 * kRow * kRow;  // Onto and off every node.

  // What the last step brought.
  enum Event : uint8_t { kNothing, kProgress, kSolved, kFailed };

  struct State : Path {
    uint8_t legal = 0;    // A bit for each action.
    uint8_t matched = 0;  // The first moves of the path that some solution begins with.
    uint8_t best = 0;     // The most that `matched` has been.
    Event event = kNothing;
    uint32_t node = 0;  // The matched moves in the tree of solutions.
    uint32_t steps = 0;
    uint32_t upcoming = 0;  // The next episode's puzzle, without `shuffle`.
  };

  // The observer must be one of this deck.
  Sparc(std::shared_ptr<const Deck> deck, Observer observer, const Options& options)
      : observation(std::visit([](const Fields& fields) { return fields; }, observer)),
        deck_(std::move(deck)),
        observer_(std::move(observer)),
        options_(options) {}

  void rewind(State& state, uint64_t seed) const {
    state.upcoming = static_cast<uint32_t>(seed % deck_->size());
  }

  // The first episode of a puzzle may search for its solutions, and throw. `Deck::solve_all`
  // rules that out, as a batch needs.
  void reset(State& state, Rng& rng) const {
    Rng drawn = rng;
    begin(state, options_.shuffle ? drawn.below(deck_->size()) : state.upcoming);
    rng = drawn;
  }

  // The puzzle's index.
  void reset(State& state, Rng& /*rng*/, std::span<const int32_t> choice) const {
    require(choice.size() == 1 && static_cast<uint32_t>(choice[0]) < deck_->size(),
            "puzzle index out of range");
    begin(state, static_cast<uint32_t>(choice[0]));
  }

  Outcome<Reward> step(State& state, Action action, Rng& /*rng*/) const {
    const uint8_t best = state.best;
    if (is_legal(state, action)) move(state, action);
    ++state.steps;
    const bool terminated = is_terminal(state);
    const bool truncated = !terminated && state.steps >= options_.max_steps;
    state.event = terminated || truncated ? verdict(state)
                  : state.best > best     ? kProgress
                                          : kNothing;
    return {kRewards[state.event], terminated, truncated};
  }

  bool is_won(const State& state) const { return state.event == kSolved; }
  uint32_t legal(const State& state) const { return state.legal; }

  Fields observation;
  template <class Visit>
  void with_observer(Visit visit) const {
    // Not `std::visit`, which may call through a table and so leave the AVX2 kernel.
    if (const auto* dict = std::get_if<DictObserver>(&observer_)) dict->with_observer(visit);
    if (const auto* tensor = std::get_if<TensorObserver>(&observer_)) tensor->with_observer(visit);
    if (const auto* text = std::get_if<TextObserver>(&observer_)) text->with_observer(visit);
  }

  struct : Fields {
    Scalar<int64_t> puzzle = scalar<int64_t>("puzzle_index");
    Scalar<int64_t> solutions = scalar<int64_t>("solution_count");
    Scalar<int64_t> level = scalar<int64_t>("difficulty");
    Scalar<int64_t> columns = scalar<int64_t>("grid_x_size");
    Scalar<int64_t> rows = scalar<int64_t>("grid_y_size");
    Scalar<int64_t> steps = scalar<int64_t>("current_step");
    Array<int32_t> head = array<int32_t>("agent_location", {2});
    Array<int8_t> mask = array<int8_t>("action_mask", {kActions});
    Scalar<bool> at_end = scalar<bool>("reached_target");
    Scalar<double> reward = payment("Rewards/normal_reward");
    Scalar<double> outcome = payment("Rewards/outcome_reward");
  } info;
  void inform(const State& state, Output out) const {
    const Deck::Card& card = deck_->card(state.puzzle);
    const Position head = deck_->position(state.head);
    out[info.puzzle] = state.puzzle;
    out[info.solutions] = card.tree->solutions();
    out[info.level] = card.level;
    out[info.columns] = card.columns;
    out[info.rows] = card.rows;
    out[info.steps] = state.steps;
    out[info.head][0] = head.y;
    out[info.head][1] = head.x;
    out[info.at_end] = at_end(state);
    out[info.reward] = kRewards[state.event];
    out[info.outcome] = kOutcomeRewards[state.event];
    const uint32_t byte_for_each_bit = state.legal * 0x00204081U & 0x01010101U;
    std::memcpy(out[info.mask], &byte_for_each_bit, kActions);
  }

  struct : Fields {
    Scalar<int64_t> puzzle = scalar<int64_t>("puzzle");
    Scalar<bool> failed = scalar<bool>("failed");
    Scalar<int64_t> length = scalar<int64_t>("length");
    Array<uint8_t> actions = array<uint8_t>("actions", {kMaxMoves});  // The first `length` count.
  } named;
  void describe(const State& state, Output out) const {
    out[named.puzzle] = state.puzzle;
    out[named.failed] = state.event == kFailed;
    out[named.length] = state.length;
    std::fill_n(out[named.actions], kMaxMoves, 0);
    for_each_move(state, [&](uint32_t number, uint32_t action) {
      out[named.actions][number] = static_cast<uint8_t>(action);
    });
  }

  // The puzzle, the steps, `best`, the event, the path's length, then its actions 16 to a word.
  size_t saved_words() const { return kHeaderWords + kMaxMoves / 16; }

  void save(const State& state, std::span<uint32_t> words) const {
    const std::array<uint32_t, kHeaderWords> header = {state.puzzle, state.steps, state.best,
                                                       state.event, state.length};
    std::fill(std::ranges::copy(header, words.begin()).out, words.end(), 0);
    for_each_move(state, [&](uint32_t number, uint32_t action) {
      words[kHeaderWords + number / 16] |= action << (number % 16 * 2);
    });
  }

  // Plays the path again, so only a legal one gets in.
  bool load(State& state, std::span<const uint32_t> words) const {
    const uint32_t puzzle = words[0], steps = words[1], best = words[2], event = words[3];
    const uint32_t length = words[4];
    if (puzzle >= deck_->size() || length > kMaxMoves || steps > options_.max_steps) return false;
    begin(state, puzzle);
    for (uint32_t number = 0; number < kMaxMoves; ++number) {
      const uint32_t action = words[kHeaderWords + number / 16] >> (number % 16 * 2) & 3;
      if (number >= length) {
        if (action != 0) return false;
      } else if (is_terminal(state) || !is_legal(state, action) || undoes(state, action)) {
        return false;
      } else {
        move(state, action);
      }
    }
    // Whatever part of the best path is not on this one was drawn and then undone.
    const uint32_t most = options_.traceback ? tree(state).longest() : state.matched;
    if (best < state.matched || best > most || steps < length + 2 * (best - state.matched)) {
      return false;
    }
    state.steps = steps;
    state.best = static_cast<uint8_t>(best);
    state.event = static_cast<Event>(event);
    if (steps == options_.max_steps || (steps > 0 && is_terminal(state))) {
      return event == verdict(state);
    }
    const bool at_best = length > 0 && state.matched == length && best == length;
    return event == kNothing || (event == kProgress && at_best);
  }

  Action expert(const State& state) const {
    const uint32_t off_solution = options_.traceback ? state.back_from(state.head) : kActions;
    const uint32_t wanted =
        state.matched == state.length ? tree(state).onward(state.node) : off_solution;
    return static_cast<Action>(wanted < kActions ? wanted : std::countr_zero(state.legal) % 4);
  }

  Effort effort() const { return {.step = 12, .reset = 15}; }

 private:
  static constexpr size_t kHeaderWords = 5;
  static constexpr std::array<double, 4> kRewards = {0, 0.01, 1, -1};
  static constexpr std::array<double, 4> kOutcomeRewards = {0, 0, 1, -1};

  const SolutionTree& tree(const State& state) const { return *deck_->card(state.puzzle).tree; }

  // From the last move of the path to the first.
  template <class Visit>
  void for_each_move(const State& state, Visit visit) const {
    uint32_t number = state.length;
    retrace(*deck_, state, [&](Place place) { visit(--number, opposite(state.back_from(place))); });
  }

  static bool is_legal(const State& state, uint32_t action) {
    return (state.legal >> action & 1) != 0;
  }
  static bool undoes(const State& state, uint32_t action) {
    return action == state.back_from(state.head);
  }
  bool at_end(const State& state) const { return state.head == deck_->card(state.puzzle).end; }
  bool is_terminal(const State& state) const { return at_end(state) || state.legal == 0; }

  void begin(State& state, uint32_t puzzle) const {
    deck_->solve(puzzle);
    state = {};
    state.puzzle = puzzle;
    state.upcoming = puzzle + 1 == deck_->size() ? 0 : puzzle + 1;
    state.node = SolutionTree::kRoot;
    state.head = deck_->card(puzzle).start;
    state.marks[state.head] = Path::kStart;
    state.legal = legal_actions(state);
  }

  void move(State& state, uint32_t action) const {
    const bool on_solution = state.matched == state.length;
    const Place to = deck_->neighbour(state.head, action);
    if (undoes(state, action)) {
      state.marks[state.head] = 0;
      --state.length;
    } else {
      state.marks[to] = static_cast<uint8_t>(action + 1);
      ++state.length;
    }
    state.head = to;
    state.legal = legal_actions(state);
    if (!on_solution) return;
    if (const uint32_t node = tree(state).after(state.node, action); node != SolutionTree::kNone) {
      state.node = node;
      state.matched = state.length;
      state.best = std::max(state.best, state.matched);
    }
  }

  uint8_t legal_actions(const State& state) const {
    const uint8_t* tiles = deck_->tiles(state.puzzle);
    uint32_t legal = options_.traceback ? 1U << state.back_from(state.head) : 0;
    for (uint32_t action = 0; action < kActions; ++action) {
      const Place to = deck_->neighbour(state.head, action);
      legal |= uint32_t{!either(is_barrier(tiles[to]), state.marks[to] != 0)} << action;
    }
    return legal & 15;
  }

  Event verdict(const State& state) const {
    if (!at_end(state)) return kFailed;
    const Puzzle& puzzle = deck_->puzzle(state.puzzle);
    Marks path;
    path.add(puzzle.board().start);
    retrace(*deck_, state, [&](Place place) { path.add(deck_->position(place)); });
    return puzzle.solved_by(path) ? kSolved : kFailed;
  }

  std::shared_ptr<const Deck> deck_;
  Observer observer_;
  Options options_;
};

}  // namespace gridrush::sparc
