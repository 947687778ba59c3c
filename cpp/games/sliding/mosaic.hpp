#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "games/sliding/frame.hpp"

namespace gridrush::sliding {

// A pool of RGB pictures, already cut up: [picture, tile - 1, tile height, tile width, 3].
struct Pictures {
  std::span<const uint8_t> pixels;
  std::shared_ptr<const void> owner;
  size_t width = 0;
  size_t height = 0;
  std::array<uint8_t, 3> background{};
};

// Pastes a picture's tiles where they lie on a board.
class Mosaic {
 public:
  Mosaic() = default;

  Mosaic(const Frame& frame, Pictures pictures);

  uint32_t count() const { return count_; }
  std::vector<size_t> shape(bool channels_first) const;

  void paste(const uint8_t* tiles, uint32_t picture, bool channels_first, uint8_t* out) const;
  // From 0 to 1.
  void paste(const uint8_t* tiles, uint32_t picture, bool channels_first, float* out) const;

 private:
  template <class T>
  void paste_converted(const uint8_t* tiles, uint32_t picture, bool channels_first, T* out) const;
  template <class Place>
  void paste_bands(const uint8_t* tiles, uint32_t picture, Place place) const;

  Pictures pictures_;
  size_t columns_ = 0;
  size_t rows_ = 0;
  size_t tile_line_ = 0;  // Bytes in one line of a tile.
  size_t tile_height_ = 0;
  size_t tile_bytes_ = 0;
  size_t picture_bytes_ = 0;
  uint32_t count_ = 1;
  std::vector<uint8_t> blank_;
};

}  // namespace gridrush::sliding
