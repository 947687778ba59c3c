#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <type_traits>
#include <utility>

#include "engine/any_batch.hpp"
#include "engine/bytes.hpp"
#include "engine/rows.hpp"
#include "engine/simd.hpp"
#include "engine/stepper.hpp"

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
  void inform_final(const Arrays& info) override {
    inform_from(finals_, {0, rows()}, restarted().data(), info);
  }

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

 private:
  using Action = typename G::Action;
  using Block = typename Rows<G>::Block;
  static constexpr size_t kBlockRows = Block::kMaxRows;

  static GameTraits traits_of(const G& game) {
    return {.observation = game.observation_fields(),
            .info = game.info_fields(),
            .multi_agent = MultiAgent<G>,
            .agents = agents_of(game),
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

  void step_rows(Range rows, Range steps, const void* actions, const Sinks<float>& sinks) override {
    // Too few rows to fill a vector register go one at a time, through all their steps.
    if (rows.end - rows.begin < (Lanewise<G> ? 4 : 2)) {
      for (size_t row = rows.begin; row < rows.end; ++row) step_one_row(row, steps, actions, sinks);
      return;
    }
    dispatch([&] {
      const Stepper stepper(*game_, settings(), static_cast<const Action*>(actions), sinks);
      for (size_t step = steps.begin; step < steps.end; ++step) {
        for_each_block(rows, [&](size_t first, size_t count) {
          const Block block = rows_.block(first);
          uint8_t* due = restarted_flags() + first;
          stepper.step(block, count, step * this->rows() + first, due, [&] {
            finals_.block(first).change_where(
                due, count, [&](size_t index, Row<G>& last) { last = block.get(index); });
          });
        });
      }
    });
  }

  void step_first_row(const void* actions, const Sinks<double>& sinks) override {
    step_one_row(0, {0, 1}, actions, sinks);
  }

  // For a game stored in columns, `change_if` lends the row as a local that stays in registers.
  template <class Real>
  void step_one_row(size_t index, Range steps, const void* actions, const Sinks<Real>& sinks) {
    dispatch([&] {
      const Stepper stepper(*game_, settings(), static_cast<const Action*>(actions), sinks);
      const size_t stride = rows();
      const size_t begin = steps.begin * stride + index;
      const size_t end = steps.end * stride;
      uint8_t due = 0;
      rows_.block(index).change_if(true, 0, [&](Row<G>& row) {
        for (size_t at = begin; at < end; at += stride) {
          stepper.step(RowBlock<G>(&row), One{}, at, &due, [&] {
            finals_.block(index).change_if(true, 0, [&](Row<G>& last) { last = row; });
          });
        }
      });
      restarted_flags()[index] = due;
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
      if (request.placement.empty())
        return dispatch([&] { restart_where(*game_, block, count, mask); });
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

  void observe_range(Range rows, const Arrays& observation) override {
    dispatch([&] {
      for_each_block(rows, [&](size_t first, size_t count) {
        observe_rows(*game_, rows_.block(first), count, observation, first);
      });
    });
  }

  void inform_range(Range rows, const uint8_t* mask, const Arrays& info) override {
    inform_from(rows_, rows, mask, info);
  }

  void inform_from(Rows<G>& source, Range rows, const uint8_t* mask, const Arrays& info) {
    dispatch([&] {
      for_each_block(rows, [&](size_t first, size_t count) {
        const Block block = source.block(first);
        if (mask == nullptr) return inform_rows(*game_, block, count, info, first);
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
          game.expert(block.get(index).state, std::span(move.data(), agents_of(game)));
          std::copy_n(move.begin(), agents_of(game), actions + (first + index) * agents_of(game));
        } else {
          actions[first + index] = game.expert(block.get(index).state);
        }
      }
    });
  }

  void load_row(size_t index, std::span<const uint32_t> words) override {
    rows_.block(index).change_if(true, 0, [&](Row<G>& row) { decode(words, row); });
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
