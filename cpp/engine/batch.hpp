#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <type_traits>
#include <utility>

#include "engine/any_batch.hpp"
#include "engine/rows.hpp"
#include "engine/simd.hpp"

namespace gridrush {

// Many episodes of one game: seeding, the time limit and autoreset, as loops over blocks of rows.
template <Game G>
class Batch final : public AnyBatch {
 public:
  Batch(std::shared_ptr<const G> game, const BatchSettings& settings)
      : AnyBatch(traits_of(*game), settings),
        game_(std::move(game)),
        rows_(settings.rows),
        finals_(settings.autoreset == Autoreset::same_step ? settings.rows : 0) {}

  bool is_finished(size_t row) override { return rows_.block(row).get(0).clock.flags() != 0; }
  void inform(const uint8_t* mask, const Arrays& info) override { inform_from(rows_, mask, info); }
  void inform_final(const Arrays& info) override { inform_from(finals_, restarted().data(), info); }

  void observe_final(size_t row, const Output& observation) override {
    dispatch([&] { game_->observe(finals_.block(row).get(0).state, observation); });
  }

  void save(size_t index, std::span<uint32_t> words) override {
    const Row<G>& row = rows_.block(index).get(0);
    words[0] = row.rng.low;
    words[1] = row.rng.high;
    words[2] = row.clock.steps();
    words[3] = row.clock.flags();
    game_->save(row.state, words.subspan(kRowWords));
  }

  bool can_load(std::span<const uint32_t> words) override {
    Row<G> row;
    return decode(words, row);
  }

  void load(size_t index, std::span<const uint32_t> words) override {
    rows_.block(index).change_if(true, 0, [&](Row<G>& row) { decode(words, row); });
  }

 private:
  using Action = typename G::Action;
  using Block = typename Rows<G>::Block;
  // A count known to be one, for which the loops below compile to straight code.
  using One = std::integral_constant<size_t, 1>;
  static constexpr size_t kBlockRows = Rows<G>::kBlockRows;

  static size_t agents(const G& game) {
    if constexpr (MultiAgent<G>) {
      return game.agents();
    } else {
      return 1;
    }
  }

  static GameTraits traits_of(const G& game) {
    return {.observation = game.observation_fields(),
            .info = game.info_fields(),
            .multi_agent = MultiAgent<G>,
            .agents = agents(game),
            .actions = G::kActions,
            .takes_any_action = std::is_same_v<Action, int64_t>,
            .saved_words = game.saved_words(),
            .row_bytes = sizeof(Row<G>),
            .row_alignment = Rows<G>::kAlignment,
            .cost = game.cost()};
  }

  template <class Visit>
  static void for_each_block(Range rows, Visit visit) {
    for (size_t first = rows.begin; first < rows.end; first += kBlockRows) {
      visit(first, std::min(kBlockRows, rows.end - first));
    }
  }

  // One step of one block. Each pass is a loop simple enough to vectorise.
  template <class Count, class Real>
  void step_block(size_t first, Count count, size_t step, const Action* actions,
                  const Sinks<Real>& sinks) {
    const Block block = rows_.block(first);
    const size_t at = step * rows() + first;
    const size_t width = agents(*game_);
    std::array<uint8_t, kBlockRows> status;
    uint8_t* const due = restarted_flags() + first;

    advance(block, count, actions + at * width, sinks.rewards + at * width, status.data());
    if (report(status.data(), count, sinks.terminations + at, sinks.truncations + at, due)) {
      if (settings().autoreset == Autoreset::same_step) {
        copy_where(due, count, block, finals_.block(first));
      }
      restart_where(due, count, block);
    }
    if (sinks.observation != nullptr) write<&G::observe>(block, count, *sinks.observation, at);
    if (sinks.info != nullptr) write<&G::inform>(block, count, *sinks.info, at);
  }

  // A status is the row's flags after the step, plus this if it had finished before.
  static constexpr uint8_t kWasOver = 4;

  template <class Count, class Real>
  void advance(Block block, Count count, const Action* actions, Real* __restrict rewards,
               uint8_t* __restrict status) const {
    const G& game = *game_;
    const uint32_t limit = settings().time_limit ? settings().time_limit : EpisodeClock::kNoLimit;
    GRIDRUSH_INDEPENDENT
    for (size_t index = 0, end = count; index < end; ++index) {
      const uint32_t old_flags = block.get(index).clock.flags();
      const bool over = old_flags != 0;
      uint32_t new_flags = 0;
      typename G::Reward reward{};
      block.change_if(!over, index, [&](Row<G>& row) {
        const auto outcome = game.step(row.state, move_of(game, actions, index), row.rng);
        row.clock.tick(outcome.terminated, outcome.truncated, limit);
        new_flags = row.clock.flags();
        reward = outcome.reward;
      });
      status[index] = static_cast<uint8_t>(select(over, old_flags | kWasOver, new_flags));
      if constexpr (MultiAgent<G>) {
        std::transform(reward.begin(), reward.begin() + agents(game),
                       rewards + index * agents(game),
                       [](auto value) { return static_cast<Real>(value); });
      } else if constexpr (Lanewise<G>) {
        rewards[index] = static_cast<Real>(select(over, typename G::Reward{}, reward));
      } else {
        rewards[index] = static_cast<Real>(reward);
      }
    }
  }

  static Move<G> move_of(const G& game, const Action* actions, size_t index) {
    if constexpr (MultiAgent<G>) {
      return {actions + index * agents(game), agents(game)};
    } else {
      return actions[index];
    }
  }

  // Writes the flags and marks the rows due for a reset. Returns whether there are any.
  template <class Count>
  bool report(const uint8_t* status, Count count, uint8_t* terminations, uint8_t* truncations,
              uint8_t* due) const {
    constexpr uint8_t kFinished = EpisodeClock::kTerminated | EpisodeClock::kTruncated;
    const Autoreset mode = settings().autoreset;
    const uint8_t silenced_by = mode == Autoreset::next_step ? kWasOver : 0;
    const uint8_t due_by = mode == Autoreset::same_step ? kFinished : silenced_by;
    uint8_t any = 0;
    GRIDRUSH_INDEPENDENT
    for (size_t index = 0, end = count; index < end; ++index) {
      const uint8_t row = status[index];
      const uint8_t shown = (row & silenced_by) != 0 ? 0 : row;
      terminations[index] = (shown & EpisodeClock::kTerminated) != 0;
      truncations[index] = (shown & EpisodeClock::kTruncated) != 0;
      due[index] = (row & due_by) != 0;
      any |= row & due_by;
    }
    return any != 0;
  }

  template <class Count>
  static void copy_where(const uint8_t* mask, Count count, Block from, Block to) {
    GRIDRUSH_INDEPENDENT
    for (size_t index = 0, end = count; index < end; ++index) {
      to.change_if(mask[index] != 0, index, [&](Row<G>& row) { row = from.get(index); });
    }
  }

  template <class Count>
  void restart_where(const uint8_t* mask, Count count, Block block) const {
    const G& game = *game_;
    GRIDRUSH_INDEPENDENT
    for (size_t index = 0, end = count; index < end; ++index) {
      block.change_if(mask[index] != 0, index, [&](Row<G>& row) {
        game.reset(row.state, row.rng);
        row.clock = {};
      });
    }
  }

  template <auto kWrite, class Count>
  void write(Block block, Count count, const Arrays& arrays, size_t at) const {
    const G& game = *game_;
    GRIDRUSH_INDEPENDENT
    for (size_t index = 0, end = count; index < end; ++index) {
      (game.*kWrite)(block.get(index).state, Output(arrays, at + index));
    }
  }

  void step_rows(Range rows, Range steps, const void* actions, const Sinks<float>& sinks) override {
    const auto* typed = static_cast<const Action*>(actions);
    if (rows.end - rows.begin == 1) return step_one_row(rows.begin, steps, typed, sinks);
    dispatch([&] {
      for (size_t step = steps.begin; step < steps.end; ++step) {
        for_each_block(rows, [&](size_t first, size_t count) {
          step_block(first, count, step, typed, sinks);
        });
      }
    });
  }

  void step_first_row(const void* actions, const Sinks<double>& sinks) override {
    step_one_row(0, {0, 1}, static_cast<const Action*>(actions), sinks);
  }

  template <class Real>
  void step_one_row(size_t row, Range steps, const Action* actions, const Sinks<Real>& sinks) {
    dispatch([&] {
      for (size_t step = steps.begin; step < steps.end; ++step) {
        step_block(row, One{}, step, actions, sinks);
      }
    });
  }

  void check_placement(std::span<const int32_t> placement) override {
    Row<G> scratch;
    place(scratch, placement);
  }

  void place(Row<G>& row, std::span<const int32_t> placement) const {
    if constexpr (Placeable<G>) {
      game_->reset(row.state, row.rng, placement);
      row.clock = {};
    } else {
      throw std::invalid_argument("this game takes no placement");
    }
  }

  void reset_rows(Range rows, const ResetRequest& request) override {
    for_each_block(rows, [&](size_t first, size_t count) {
      const Block block = rows_.block(first);
      std::array<uint8_t, kBlockRows> all;
      all.fill(1);
      const uint8_t* mask = request.mask != nullptr ? request.mask + first : all.data();
      if (request.seeds != nullptr) {
        const uint8_t* seeded = request.seed_mask != nullptr ? request.seed_mask + first : mask;
        for (size_t index = 0; index < count; ++index) {
          if (mask[index] != 0 && seeded[index] != 0) {
            block.change_if(true, index,
                            [&](Row<G>& row) { seed(row, request.seeds[first + index]); });
          }
        }
      }
      if (request.placement.empty()) return dispatch([&] { restart_where(mask, count, block); });
      for (size_t index = 0; index < count; ++index) {
        block.change_if(mask[index] != 0, index,
                        [&](Row<G>& row) { place(row, request.placement); });
      }
    });
  }

  void seed(Row<G>& row, uint64_t value) const {
    row.rng = Rng::seeded(value);
    if constexpr (Rewindable<G>) game_->rewind(row.state, value);
  }

  void observe_rows(Range rows, const Arrays& observation) override {
    dispatch([&] {
      for_each_block(rows, [&](size_t first, size_t count) {
        write<&G::observe>(rows_.block(first), count, observation, first);
      });
    });
  }

  void inform_from(Rows<G>& source, const uint8_t* mask, const Arrays& info) {
    dispatch([&] {
      for_each_block({0, rows()}, [&](size_t first, size_t count) {
        const Block block = source.block(first);
        if (mask == nullptr) return write<&G::inform>(block, count, info, first);
        for_each_marked({mask + first, count}, [&](size_t index) {
          game_->inform(block.get(index).state, Output(info, first + index));
        });
      });
    });
  }

  void prepare_expert() override { game_->prepare_expert(); }

  void expert_rows(Range rows, int64_t* actions) override {
    const G& game = *game_;
    for_each_block(rows, [&](size_t first, size_t count) {
      const Block block = rows_.block(first);
      for (size_t index = 0; index < count; ++index) {
        if constexpr (MultiAgent<G>) {
          std::array<Action, kMaxAgents> move{};
          game.expert(block.get(index).state, std::span(move.data(), agents(game)));
          std::copy_n(move.begin(), agents(game), actions + (first + index) * agents(game));
        } else {
          actions[first + index] = game.expert(block.get(index).state);
        }
      }
    });
  }

  bool decode(std::span<const uint32_t> words, Row<G>& row) const {
    row.rng = {words[0], words[1]};
    row.clock = EpisodeClock::of(words[2], words[3]);
    return (words[0] | words[1]) != 0 && row.clock.steps() == words[2] &&
           row.clock.flags() == words[3] && game_->load(row.state, words.subspan(kRowWords));
  }

  void back_up() override { backup_ = rows_; }
  void roll_back() override { std::swap(rows_, backup_); }

  std::shared_ptr<const G> game_;
  Rows<G> rows_;
  Rows<G> finals_;
  Rows<G> backup_{0};
};

}  // namespace gridrush
