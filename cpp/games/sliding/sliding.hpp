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

#include "engine/bytes.hpp"
#include "engine/game.hpp"
#include "engine/lazy.hpp"
#include "engine/simd.hpp"
#include "games/sliding/expert.hpp"
#include "games/sliding/frame.hpp"
#include "games/sliding/observer.hpp"
#include "games/sliding/tables.hpp"

namespace gridrush::sliding {

struct Options {
  Frame frame;
  Scoring scoring;
  Variation variation;
  int32_t blank_value;
  std::optional<uint32_t> serial_moves;  // Without them, the shuffle is uniform.
  std::optional<double> serial_target;
  Pictures pictures;
  Form form = {};
};

// `kCapacity` is the most cells that a state has room for, which keeps small boards' rows small.
template <size_t kCapacity>
class Puzzle {
 public:
  using Action = Slide;
  using Reward = double;
  static constexpr uint32_t kActions = kSlides;
  static constexpr bool kTakesAnyAction = true;  // One that is no slide is a no-op.

  struct State {
    int64_t last_action = Tables::kNoOp;
    uint32_t picture = 0;
    uint16_t disorder = 0;
    uint16_t blank = 0;
    std::array<uint8_t, kCapacity> tiles{};
  };

  explicit Puzzle(const Options& options)
      : observation(validated(options).frame, options.variation, options.form, options.blank_value,
                    options.pictures),
        info(observation.board_shape(), options.variation),
        named(observation.board_shape()),
        options_(options),
        cells_(static_cast<size_t>(options.frame.cells())),
        tables_(options.frame, options.scoring) {
    solved_.tiles.fill(0xFF);  // No tile of a board that leaves cells unused.
    solved_.tiles[cells_ - 1] = kBlank;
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

  // The picture, or -1 for a drawn one. Then the tile in each cell, or nothing for a shuffle.
  void reset(State& state, Rng& rng, std::span<const int32_t> placement) const {
    require(!placement.empty() && std::cmp_less(placement[0], observation.pictures()),
            "no such picture");
    if (placement.size() == 1) {
      reset(state, rng);
    } else {
      begin(state, rng);
      require(lay_out(state, placement.subspan(1)), "a board holds each tile once");
    }
    if (placement[0] >= 0) state.picture = static_cast<uint32_t>(placement[0]);
  }

  Outcome<Reward> step(State& state, int64_t action, Rng& /*rng*/) const {
    const size_t slide = std::min<uint64_t>(static_cast<uint64_t>(action), Tables::kNoOp);
    const Tables::Move& move = tables_.move(state.blank, slide);
    const uint16_t disorder = apply(state, move);
    state.last_action = action;
    return tables_.outcome(move, disorder);
  }

  bool is_won(const State& state) const { return state.disorder == 0; }

  Observer observation;
  template <class Visit>
  void with_observer(Visit visit) const {
    observation.choose(visit);
  }

  struct Info : Fields {
    Info(const std::vector<size_t>& shape, Variation variation)
        : board(array<int32_t>("state", shape)) {
      if (variation == Variation::image) picture = scalar<int64_t>("picture");
    }
    Array<int32_t> board;
    Scalar<int64_t> last_action = scalar<int64_t>("last_action");
    Scalar<int64_t> picture;  // Only of images.
  } info;
  template <class Visit>
  void with_informer(Visit visit) const {
    observation.with_board_writer([&](auto write_board) {
      visit([=, this, has_picture = options_.variation == Variation::image](const State& state,
                                                                            Output out) {
        write_board(state, out[info.board]);
        out[info.last_action] = state.last_action;
        if (has_picture) out[info.picture] = state.picture;
      });
    });
  }

  struct Named : Fields {
    explicit Named(const std::vector<size_t>& shape) : tiles(array<uint8_t>("tiles", shape)) {}
    Array<uint8_t> tiles;
    Scalar<int64_t> picture = scalar<int64_t>("picture");
  } named;
  void describe(const State& state, Output out) const {
    std::copy_n(state.tiles.begin(), cells_, out[named.tiles]);
    out[named.picture] = state.picture;
  }

  // The picture, the last action's two halves, then the tiles four to a word.
  size_t saved_words() const { return 3 + (cells_ + 3) / 4; }

  void save(const State& state, std::span<uint32_t> words) const {
    words[0] = state.picture;
    std::memcpy(&words[1], &state.last_action, sizeof state.last_action);
    words.back() = 0;
    std::memcpy(&words[3], state.tiles.data(), cells_);
  }

  bool load(State& state, std::span<const uint32_t> words) const {
    state = solved_;
    state.picture = words[0];
    std::memcpy(&state.last_action, &words[1], sizeof state.last_action);
    const std::span tiles(reinterpret_cast<const uint8_t*>(&words[3]), cells_);
    return state.picture < observation.pictures() && lay_out(state, tiles);
  }

  void prepare_expert() const {
    expert_.prepare([this] { return Expert(options_.frame); });
  }
  Action expert(const State& state) const { return expert_->move({state.tiles.data(), cells_}); }

  Effort effort() const {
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
    return options;  // NOLINT(bugprone-return-const-ref-from-parameter)
  }

  // Returns the new disorder.
  uint16_t apply(State& state, const Tables::Move& move) const {
    const uint16_t target = move.target;
    const uint8_t tile = state.tiles[target];
    const auto disorder = static_cast<uint16_t>(state.disorder + tables_.change(move, tile));
    // Swapped by value, in a few vector instructions: a store to a computed address would hold up
    // the next row's loads.
    swap_with_zero(state.tiles, tile);
    state.blank = target;
    state.disorder = disorder;
    return disorder;
  }

  // Derives the blank's cell and the disorder from the tiles.
  void survey(State& state) const {
    int disorder = 0;
    size_t blank = 0;
    for (size_t cell = 0; cell < cells_; ++cell) {
      disorder += tables_.disorder(state.tiles[cell], cell);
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
    state.picture = rng.below(observation.pictures());
  }

  void shuffle_uniformly(State& state, Rng& rng) const {
    if (options_.frame.is_line()) {
      const uint32_t blank = rng.below(static_cast<uint32_t>(cells_ - 1));
      const Slide back = options_.frame.height == 1 ? kRight : kDown;
      while (state.blank > blank) apply(state, tables_.move(state.blank, back));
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
      std::array<uint8_t, kSlides + 1> onward{};
      uint32_t count = 0;
      size_t back = 0;
      for (size_t slide = 0; slide < kSlides; ++slide) {
        const size_t target = tables_.move(blank, slide).target;
        onward[count] = static_cast<uint8_t>(slide);
        count += !either(target == blank, target == previous);
        back = target == previous ? slide : back;
      }
      apply(state, tables_.move(blank, count == 0 ? back : onward[rng.below(count)]));
      previous = blank;
      watch(state);
      if (options_.serial_target && tables_.dense_reward(state.disorder) <= *options_.serial_target)
        break;
    }
  }

  Options options_;
  size_t cells_;
  Tables tables_;
  State solved_;
  Lazy<Expert> expert_;
};

}  // namespace gridrush::sliding
