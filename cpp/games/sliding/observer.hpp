#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "engine/bytes.hpp"
#include "engine/fields.hpp"
#include "engine/simd.hpp"
#include "games/sliding/frame.hpp"
#include "games/sliding/mosaic.hpp"

namespace gridrush::sliding {

enum class Variation { raw, onehot, normalized, coordinates, image };

// Of one-hot boards and images.
struct Form {
  bool floats = false;
  bool channels_first = false;
};

// Writes a state, which has `tiles` and a `picture`, in one of the five variations.
class Observer : public Fields {
 public:
  Observer(const Frame& frame, Variation variation, Form form, int32_t blank_value,
           const Pictures& pictures)
      : shape_{static_cast<size_t>(frame.height), static_cast<size_t>(frame.width)},
        variation_(variation),
        form_(form),
        cells_(static_cast<uint16_t>(frame.cells())),
        blank_value_(blank_value),
        mosaic_(variation == Variation::image ? Mosaic(frame, pictures) : Mosaic()) {
    std::vector<size_t> shape = shape_;
    if (variation == Variation::onehot) shape = {size_t{cells_} * cells_};
    if (variation == Variation::coordinates) {
      shape = {size_t{cells_} * 2};
      const auto span = static_cast<float>(std::max(frame.width, frame.height) - 1);
      for (int tile = 0; tile < cells_; ++tile) {
        const auto [row, column] = std::pair(tile / frame.width, tile % frame.width);
        coordinates_.push_back({static_cast<float>(row) / span, static_cast<float>(column) / span});
      }
    }
    if (variation == Variation::image) shape = mosaic_.shape(form.channels_first);
    if (variation == Variation::raw) {
      integers_ = array<int32_t>("", shape);
    } else if (form.floats || variation == Variation::normalized ||
               variation == Variation::coordinates) {
      floats_ = array<float>("", shape);
    } else {
      bytes_ = array<uint8_t>("", shape);
    }
  }

  const Mosaic& mosaic() const { return mosaic_; }
  uint32_t pictures() const { return mosaic_.count(); }
  const std::vector<size_t>& board_shape() const { return shape_; }

  // Calls `visit` with a function that writes a state to an `Output`.
  template <class Visit>
  void choose(Visit visit) const {
    switch (variation_) {
      case Variation::raw:
        with_cells([&](auto cells) {
          visit([=, this](const auto& state, Output out) {
            this->write_tiles(state, cells, out[integers_], 1);
          });
        });
        break;
      case Variation::onehot:
        with_cells([&](auto cells) {
          const auto write_as = [&](auto field) {
            visit([=](const auto& state, Output out) {
              auto* row = out[field];
              clear_square(row, cells);
              for (size_t cell = 0; cell < cells; ++cell, row += cells) row[state.tiles[cell]] = 1;
            });
          };
          form_.floats ? write_as(floats_) : write_as(bytes_);
        });
        break;
      case Variation::normalized:
        visit([this, last = static_cast<float>(cells_ - 1)](const auto& state, Output out) {
          this->write_tiles(state, cells_, out[floats_], last);
        });
        break;
      case Variation::coordinates:
        visit([this, pairs = coordinates_.data(), cells = size_t{cells_}](const auto& state,
                                                                          Output out) {
          float* row = out[floats_];
          for (size_t cell = 0; cell < cells; ++cell) {
            std::memcpy(row + 2 * cell, &pairs[state.tiles[cell]], sizeof *pairs);
          }
        });
        break;
      case Variation::image:
        visit([this](const auto& state, Output out) {
          const auto paste = [&](auto* pixels) {
            mosaic_.paste(state.tiles.data(), state.picture, form_.channels_first, pixels);
          };
          form_.floats ? paste(out[floats_]) : paste(out[bytes_]);
        });
    }
  }

  // Calls `visit` with a function that writes a state's raw board.
  template <class Visit>
  void with_board_writer(Visit visit) const {
    with_cells([&](auto cells) {
      visit(
          [=, this](const auto& state, int32_t* out) { this->write_tiles(state, cells, out, 1); });
    });
  }

 private:
  // Only the 3x3 board, one cell more than a register holds, gains from a constant count.
  template <class Visit>
  void with_cells(Visit visit) const {
    with_constant<9>(cells_, visit);
  }

  template <class T>
  static void clear_square(T* out, size_t side) {
    std::fill_n(out, side * side, T{});
  }

  // Given a constant length, GCC would fill with a string instruction that is slow to start.
  template <class T, size_t kSide>
  static void clear_square(T* out, Constant<kSide> /*side*/) {
    static constexpr std::array<T, kSide * kSide> kZeros{};
    copy_short(out, kZeros.data(), sizeof kZeros);
  }

  template <class State, class T>
  void write_tiles(const State& state, size_t cells, T* out, T divisor) const {
    const auto blank = static_cast<T>(blank_value_);
    const uint8_t* tiles = state.tiles.data();
    const auto value = [=](uint8_t tile) {
      return select(tile == kBlank, blank, static_cast<T>(tile) / divisor);
    };
    if (cells < 8) {
      std::transform(tiles, tiles + cells, out, value);
      return;
    }
    // Whole registers, the last one overlapping its neighbour. Two cover a small board.
    for (size_t first = 0; first < (sizeof state.tiles > 16 ? cells - 8 : 1); first += 8) {
      widen_eight(tiles + first, out + first, divisor, blank);
    }
    if (cells == 9) {
      out[8] = value(tiles[8]);
    } else {
      widen_eight(tiles + cells - 8, out + cells - 8, divisor, blank);
    }
  }

  std::vector<size_t> shape_;
  Variation variation_;
  Form form_;
  Array<int32_t> integers_;
  Array<float> floats_;
  Array<uint8_t> bytes_;
  // Types that no output has, so that a store to an output does not force their reload.
  uint16_t cells_;
  double blank_value_;
  std::vector<std::array<float, 2>> coordinates_;  // By tile.
  Mosaic mosaic_;
};

}  // namespace gridrush::sliding
