#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "engine/any_kernel.hpp"
#include "engine/blocks.hpp"
#include "engine/bytes.hpp"
#include "engine/simd.hpp"
#include "engine/stepper.hpp"
#include "engine/writer.hpp"

namespace gridrush {

// One game, as loops over blocks of rows.
template <Game G>
class Kernel final : public AnyKernel {
 public:
  template <class... Arguments>
  explicit Kernel(Arguments&&... arguments)
      : game_(std::forward<Arguments>(arguments)...), writer_(game_, traits_ = traits_of(game_)) {}

  const G* operator->() const { return &game_; }

  void check_placement(std::span<const int32_t> placement) const override {
    Row<G> scratch;
    place(scratch, placement);
  }

  void reset(Rows& rows, Range range, const ResetRequest& request) const override {
    for_each_block(range, [&](size_t first, size_t count) {
      const Block<G> block = block_at<G>(rows, first);
      std::array<uint8_t, kBlockRows> all;
      all.fill(1);
      const uint8_t* mask = request.mask != nullptr ? request.mask + first : all.data();
      const uint8_t* seeded = request.seed_mask != nullptr ? request.seed_mask + first : mask;
      const bool places = !request.first_placement.empty();
      for (size_t index = 0; index < count && (places || request.seeds != nullptr); ++index) {
        if (mask[index] == 0) continue;
        block.change_if(true, index, [&](Row<G>& row) {
          if (request.seeds != nullptr && seeded[index] != 0)
            seed(row, request.seeds[first + index]);
          if (places) place(row, request.placement(first + index));
        });
      }
      if (!places) dispatch([&] { restart_where(game_, block, count, mask); });
    });
  }

  void step(Rows& rows, Range range, Range steps, const Plan<float>& plan) const override {
    // Too few rows to fill a vector register go one at a time, through all their steps.
    const bool is_full = plan.policy != nullptr || plan.totals != nullptr || plan.finals != nullptr;
    if (Lanewise<G> ? range.end - range.begin < 4 : range.end - range.begin < 2 && !is_full) {
      for (size_t row = range.begin; row < range.end; ++row) {
        is_full ? step_alone<Lanewise<G>>(rows, row, steps, plan)
                : step_alone<false>(rows, row, steps, plan);
      }
      return;
    }
    dispatch([&] {
      const Stepper<G, float, true> stepper(game_, writer_, traits_[Part::info], plan);
      for (size_t step = steps.begin; step < steps.end; ++step) {
        const double now = plan.totals != nullptr ? Totals::now() : 0;
        for_each_block(range, [&](size_t first, size_t count) {
          stepper.step(block_at<G>(rows, first), count, first, step * plan.width + first,
                       plan.restarted + first, now);
        });
      }
    });
  }

  void step_single(Rows& rows, const Plan<double>& plan) const override {
    step_alone<false>(rows, 0, {0, 1}, plan);
  }

  void write(Part part, Rows& rows, Range range, const Arrays& arrays,
             const uint8_t* mask) const override {
    const auto write_block = [&](size_t first, size_t count) {
      writer_.write(part, block_at<G>(rows, first), count, arrays, first);
    };
    if (mask == nullptr) return for_each_block(range, write_block);
    for_each_marked({mask + range.begin, range.end - range.begin},
                    [&](size_t index) { write_block(range.begin + index, 1); });
  }

  void observe_one(Rows& rows, size_t row, const Arrays& arrays) const override {
    writer_.write(Part::observation, block_at<G>(rows, row), 1, arrays, 0);
  }

  bool is_finished(Rows& rows, size_t row) const override {
    return block_at<G>(rows, row).get(0).clock.flags() != 0;
  }

  void prepare_expert() const override {
    if constexpr (PreparesExpert<G>) game_.prepare_expert();
  }

  void save(Rows& rows, size_t index, std::span<uint32_t> words) const override {
    const Row<G>& row = block_at<G>(rows, index).get(0);
    words[0] = row.rng.low;
    words[1] = row.rng.high;
    words[2] = row.clock.steps();
    words[3] = row.clock.flags();
    game_.save(row.state, words.subspan(kRowWords));
  }

  bool load(Rows& rows, size_t index, std::span<const uint32_t> words) const override {
    bool valid = false;
    block_at<G>(rows, index).change_if(true, 0, [&](Row<G>& row) {
      row.rng = {words[0], words[1]};
      row.clock = EpisodeClock::of(words[2], words[3]);
      valid = (words[0] | words[1]) != 0 && row.clock.steps() == words[2] &&
              row.clock.flags() == words[3] && game_.load(row.state, words.subspan(kRowWords));
    });
    return valid;
  }

  void pack(Rows& rows, size_t count, Seal key, uint32_t* words) const override {
    dispatch([=, block = block_at<G>(rows, 0)] {
      uint32_t* out = words;
      for (size_t index = 0; index < count; ++index, out += kWords + key.size()) {
        const Row<G>& row = block.get(index);
        const Seal seal = seal_of<kWords>(&row, key);
        std::memcpy(out, &row, sizeof row);
        std::memcpy(out + kWords, &seal, sizeof seal);
      }
    });
  }

  bool unpack(Rows& rows, size_t count, Seal key, const uint32_t* words) const override {
    return dispatch([=, block = block_at<G>(rows, 0)] {
      Seal broken{};
      const uint32_t* in = words;
      for (size_t index = 0; index < count; ++index, in += kWords + key.size()) {
        const Seal seal = seal_of<kWords>(in, key);
        for (size_t lane = 0; lane < seal.size(); ++lane)
          broken[lane] |= seal[lane] ^ in[kWords + lane];
        block.change_if(true, index, [&](Row<G>& row) {
          std::memcpy(static_cast<void*>(&row), in, sizeof row);
        });
      }
      return broken == Seal{};
    });
  }

 private:
  static constexpr size_t kBlockRows = Block<G>::kMaxRows;
  static constexpr size_t kWords = sizeof(Row<G>) / sizeof(uint32_t);

  static Traits traits_of(const G& game) {
    Traits traits = {.parts = {},
                     .action_shape = {},
                     .reward_shape = {},
                     .actions = G::kActions,
                     .takes_any_action = TakesAnyAction<G>,
                     .masked = Masked<G>,
                     .costly = Costly<G>,
                     .states = 0,
                     .saved_words = game.saved_words(),
                     .row_bytes = sizeof(Row<G>),
                     .row_alignment = Lanewise<G> ? size_t{64} : size_t{1},
                     .effort = game.effort()};
    if constexpr (MultiAgent<G>) {
      traits.action_shape.push_back(game.agents());
      if (!game.team_reward()) traits.reward_shape.push_back(game.agents());
    }
    if constexpr (Tabular<G>) traits.states = game.states();
    return traits;
  }

  template <class Visit>
  static void for_each_block(Range range, Visit visit) {
    for (size_t first = range.begin; first < range.end; first += kBlockRows) {
      visit(first, std::min(kBlockRows, range.end - first));
    }
  }

  // For a game stored in columns, `change_if` lends the row as a local that stays in registers.
  template <bool kFull, class Real>
  void step_alone(Rows& rows, size_t index, Range steps, const Plan<Real>& plan) const {
    dispatch([&] {
      const Stepper<G, Real, kFull> stepper(game_, writer_, traits_[Part::info], plan);
      const size_t width = plan.width;
      const size_t end = steps.end * width;
      uint8_t due = 0;
      block_at<G>(rows, index).change_if(true, 0, [&](Row<G>& row) {
        for (size_t at = steps.begin * width + index; at < end; at += width) {
          const double now = kFull && plan.totals != nullptr ? Totals::now() : 0;
          stepper.step(RowBlock<G>(&row), One{}, index, at, &due, now);
        }
      });
      plan.restarted[index] = due;
    });
  }

  void seed(Row<G>& row, uint64_t value) const {
    row.rng = Rng::seeded(value);
    if constexpr (Rewindable<G>) game_.rewind(row.state, value);
  }

  void place(Row<G>& row, std::span<const int32_t> placement) const {
    if constexpr (Placeable<G>) {
      game_.reset(row.state, row.rng, placement);
      row.clock = {};
    } else {
      throw std::invalid_argument("this game takes no placement");
    }
  }

  G game_;
  Writer<G> writer_;
};

}  // namespace gridrush
