// Sliding Puzzles. Tiles slide into the blank until they stand in reading order. A solved board
// pays and ends the episode, a move off the board costs, and any other step is paid by how far the
// board is from solved.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engine/game.hpp"
#include "engine/lazy.hpp"
#include "engine/simd.hpp"
#include "games/sliding/expert.hpp"
#include "games/sliding/frame.hpp"
#include "games/sliding/mosaic.hpp"
#include "games/sliding/tables.hpp"

namespace gridrush::sliding {

enum class Variation { raw, onehot, normalized, image };

struct Options {
  Frame frame;
  Scoring scoring;
  Variation variation;
  int32_t blank_value;
  std::optional<uint32_t> serial_moves;  // Without them, the shuffle is uniform.
  std::optional<double> serial_target;
  Pictures pictures;
};

// `kCapacity` is the most cells that a state has room for, which keeps small boards' rows small.
template <size_t kCapacity>
class Puzzle {
 public:
  using Action = int64_t;
  using Reward = double;
  static constexpr uint32_t kActions = kSlides;

  struct State {
    Action last_action = 0;
    uint32_t picture = 0;
    uint16_t disorder = 0;
    uint16_t blank = 0;
    std::array<uint8_t, kCapacity> tiles{};
  };

  explicit Puzzle(const Options& options)
      : options_(validated(options)),
        cells_(static_cast<size_t>(options.frame.cells())),
        tables_(options.frame, options.scoring),
        mosaic_(options.variation == Variation::image ? Mosaic(options.frame, options.pictures)
                                                      : Mosaic()) {
    std::iota(solved_.tiles.begin(), solved_.tiles.begin() + cells_ - 1, uint8_t{1});
    solved_.blank = static_cast<uint16_t>(cells_ - 1);
  }

  void reset(State& state, Rng& rng) const {
    reset_and_watch(state, rng, [](const State&) {});
  }

  // `watch` sees the board after each move of a serial shuffle.
  template <class Watch>
  void reset_and_watch(State& state, Rng& rng, Watch watch) const {
    begin(state, rng);
    if (options_.serial_moves) return shuffle_serially(state, rng, *options_.serial_moves, watch);
    shuffle_uniformly(state, rng);
  }

  // The tile in each cell.
  void reset(State& state, Rng& rng, std::span<const int32_t> tiles) const {
    begin(state, rng);
    require(lay_out(state, tiles), "a board holds each tile once");
  }

  Outcome<Reward> step(State& state, Action action, Rng& /*rng*/) const {
    const size_t way = std::min<uint64_t>(static_cast<uint64_t>(action), Tables::kNoOp);
    const Tables::Move move = tables_.moves[state.blank * Tables::kStride + way];
    const size_t disorder = move_blank(state, move.blank);
    state.last_action = action;
    const size_t result = (disorder + 1) * move.is_scored;
    return {tables_.rewards[result], result == 1};
  }

  std::vector<Field> observation_fields() const {
    switch (options_.variation) {
      case Variation::raw:
        return {{"", Dtype::int32, shape()}};
      case Variation::onehot:
        return {{"", Dtype::float32, {cells_ * cells_}}};
      case Variation::normalized:
        return {{"", Dtype::float32, shape()}};
      default:
        return {{"", Dtype::uint8, mosaic_.shape()}};
    }
  }

  void observe(const State& state, Output out) const {
    switch (options_.variation) {
      case Variation::raw:
        return write_board(state, out.array<int32_t>(0, cells_), 1);
      case Variation::onehot:
        return write_onehot(state, out.array<float>(0, cells_ * cells_));
      case Variation::normalized:
        return write_board(state, out.array<float>(0, cells_), static_cast<float>(cells_ - 1));
      default:
        return mosaic_.paste(state.tiles.data(), state.picture,
                             out.array<uint8_t>(0, mosaic_.bytes()));
    }
  }

  std::vector<Field> info_fields() const {
    return {{"is_success", Dtype::boolean},
            {"state", Dtype::int32, shape()},
            {.name = "last_action", .dtype = Dtype::int64, .after_step = true}};
  }

  void inform(const State& state, Output out) const {
    out.scalar<bool>(0) = state.disorder == 0;
    write_board(state, out.array<int32_t>(1, cells_), 1);
    out.scalar<int64_t>(2) = state.last_action;
  }

  // The picture, the last action's two halves, then the tiles four to a word.
  size_t saved_words() const { return 3 + (cells_ + 3) / 4; }

  void save(const State& state, std::span<uint32_t> words) const {
    words[0] = state.picture;
    std::memcpy(&words[1], &state.last_action, sizeof(Action));
    words.back() = 0;
    std::memcpy(&words[3], state.tiles.data(), cells_);
  }

  bool load(State& state, std::span<const uint32_t> words) const {
    state.picture = words[0];
    std::memcpy(&state.last_action, &words[1], sizeof(Action));
    const std::span tiles(reinterpret_cast<const uint8_t*>(&words[3]), cells_);
    return state.picture < mosaic_.count() && lay_out(state, tiles);
  }

  void prepare_expert() const {
    expert_.prepare([this] { return Expert(options_.frame); });
  }
  Action expert(const State& state) const { return expert_->move({state.tiles.data(), cells_}); }

  Cost cost() const {
    return {.step = 2,
            .reset = options_.serial_moves ? 10 + 6.0 * *options_.serial_moves
                                           : 10 + 2.0 * static_cast<double>(cells_)};
  }

 private:
  static const Options& validated(const Options& options) {
    const Frame& frame = options.frame;
    require(std::min(frame.width, frame.height) >= 1 &&
                std::max(frame.width, frame.height) <= kMaxSide && frame.cells() >= 2 &&
                std::cmp_less_equal(frame.cells(), kCapacity),
            "board size out of range");
    return options;
  }

  std::vector<size_t> shape() const {
    return {static_cast<size_t>(options_.frame.height), static_cast<size_t>(options_.frame.width)};
  }

  int disorder_of(size_t tile, size_t cell) const { return tables_.disorder[tile * cells_ + cell]; }

  // Returns the new disorder.
  size_t move_blank(State& state, size_t target) const {
    const size_t blank = state.blank;
    const uint8_t tile = state.tiles[target];
    const auto disorder = static_cast<uint16_t>(
        state.disorder + disorder_of(tile, blank) - disorder_of(tile, target) +
        disorder_of(kBlank, target) - disorder_of(kBlank, blank));
    state.tiles[blank] = tile;
    state.tiles[target] = kBlank;
    state.blank = static_cast<uint16_t>(target);
    state.disorder = disorder;
    return disorder;
  }

  // Derives the blank's cell and the disorder from the tiles.
  void survey(State& state) const {
    int disorder = 0;
    size_t blank = 0;
    for (size_t cell = 0; cell < cells_; ++cell) {
      disorder += disorder_of(state.tiles[cell], cell);
      blank += state.tiles[cell] == kBlank ? cell : 0;
    }
    state.disorder = static_cast<uint16_t>(disorder);
    state.blank = static_cast<uint16_t>(blank);
  }

  template <class Tile>
  bool lay_out(State& state, std::span<const Tile> tiles) const {
    if (tiles.size() != cells_) return false;
    std::array<bool, kCapacity> seen{};
    for (size_t cell = 0; cell < cells_; ++cell) {
      const auto tile = static_cast<size_t>(tiles[cell]);
      if (tile >= cells_ || std::exchange(seen[tile], true)) return false;
      state.tiles[cell] = static_cast<uint8_t>(tile);
    }
    survey(state);
    return true;
  }

  // Always draws a picture, so that a seed gives the same boards in every variation.
  void begin(State& state, Rng& rng) const {
    state = solved_;
    state.picture = rng.below(mosaic_.count());
  }

  void shuffle_uniformly(State& state, Rng& rng) const {
    if (options_.frame.is_line()) {
      const uint32_t blank = rng.below(static_cast<uint32_t>(cells_ - 1));
      while (state.blank > blank) move_blank(state, state.blank - 1U);
      return;
    }
    while (state.disorder == 0) {
      const bool odd = rng.shuffle(std::span(state.tiles.data(), cells_));
      const auto blank = std::ranges::find(state.tiles, kBlank) - state.tiles.begin();
      // Swapping two tiles pairs each unsolvable board with a solvable one.
      const size_t pair = blank < 2 ? 2 : 0;
      if (!options_.frame.is_solvable(odd, static_cast<int>(blank))) {
        std::swap(state.tiles[pair], state.tiles[pair + 1]);
      }
      survey(state);
    }
  }

  template <class Watch>
  void shuffle_serially(State& state, Rng& rng, uint32_t moves, Watch watch) const {
    if (moves == 0) return;
    size_t previous = state.blank;
    for (uint32_t done = 0; done < moves || state.disorder == 0; ++done) {
      const size_t blank = state.blank;
      std::array<uint8_t, kSlides + 1> choices{};
      uint32_t count = 0;
      for (size_t slide = 0; slide < kSlides; ++slide) {
        const uint8_t target = tables_.moves[blank * Tables::kStride + slide].blank;
        choices[count] = target;
        count += !either(target == blank, target == previous);
      }
      move_blank(state, count == 0 ? previous : choices[rng.below(count)]);
      previous = blank;
      watch(state);
      if (options_.serial_target && tables_.dense[state.disorder] <= *options_.serial_target) break;
    }
  }

  template <class T>
  void write_board(const State& state, T* out, T divisor) const {
    const auto write = [&]<size_t kWidth>(size_t offset) {
      std::array<T, kWidth> values;
      for (size_t cell = 0; cell < kWidth; ++cell) {
        values[cell] = static_cast<T>(state.tiles[offset + cell]) / divisor;
      }
      std::memcpy(out + offset, values.data(), sizeof values);
    };
    if (cells_ >= 8) {
      for_each_run<8>(cells_, [&](size_t offset) { write.template operator()<8>(offset); });
    } else {
      for_each_run<2>(cells_, [&](size_t offset) { write.template operator()<2>(offset); });
    }
    out[state.blank] = static_cast<T>(options_.blank_value);
  }

  void write_onehot(const State& state, float* out) const {
    const size_t cells = cells_;
    std::fill_n(out, cells * cells, 0.0F);
    for (size_t cell = 0; cell < cells; ++cell) out[cell * cells + state.tiles[cell]] = 1;
  }

  Options options_;
  size_t cells_;
  Tables tables_;
  Mosaic mosaic_;
  State solved_;
  Lazy<Expert> expert_;
};

}  // namespace gridrush::sliding
