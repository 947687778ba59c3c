#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/bytes.hpp"
#include "engine/game.hpp"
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

  Mosaic(const Frame& frame, Pictures pictures)
      : pictures_(std::move(pictures)),
        columns_(static_cast<size_t>(frame.width)),
        rows_(static_cast<size_t>(frame.height)),
        tile_line_(3 * ((pictures_.width + columns_ - 1) / columns_)),
        tile_height_((pictures_.height + rows_ - 1) / rows_),
        tile_bytes_(tile_line_ * tile_height_),
        picture_bytes_(tile_bytes_ * (columns_ * rows_ - 1)),
        blank_(tile_bytes_) {
    require(tile_line_ * (columns_ - 1) < 3 * pictures_.width &&
                tile_height_ * (rows_ - 1) < pictures_.height,
            "a tile would have no pixels");
    require(!pictures_.pixels.empty() && pictures_.pixels.size() % picture_bytes_ == 0,
            "the pool does not hold whole pictures");
    count_ = static_cast<uint32_t>(pictures_.pixels.size() / picture_bytes_);
    for (size_t index = 0; index < blank_.size(); ++index) {
      blank_[index] = pictures_.background[index % 3];
    }
  }

  uint32_t count() const { return count_; }
  std::vector<size_t> shape() const { return {pictures_.height, pictures_.width, 3}; }
  size_t bytes() const { return pictures_.height * pictures_.width * 3; }

  // Writes the image in order, line by line, which is what memory is fastest at.
  void paste(const uint8_t* tiles, uint32_t picture, uint8_t* out) const {
    with_short_copy(tile_line_, [&](auto copy_line) { paste(tiles, picture, out, copy_line); });
  }

 private:
  template <class CopyLine>
  void paste(const uint8_t* tiles, uint32_t picture, uint8_t* out, CopyLine copy_line) const {
    const uint8_t* const pixels = &pictures_.pixels[picture * picture_bytes_];
    const size_t line = tile_line_;
    const size_t last = columns_ - 1;
    const size_t last_line = 3 * pictures_.width - last * line;
    std::array<const uint8_t*, kMaxSide> sources;
    for (size_t row = 0; row < rows_; ++row) {
      for (size_t column = 0; column <= last; ++column) {
        const uint8_t tile = *tiles++;
        sources[column] = tile == kBlank ? blank_.data() : pixels + (tile - 1) * tile_bytes_;
      }
      const size_t end = line * std::min(tile_height_, pictures_.height - row * tile_height_);
      for (size_t offset = 0; offset < end; offset += line) {
        for (size_t column = 0; column < last; ++column, out += line) {
          copy_line(out, sources[column] + offset);
        }
        copy_short(out, sources[last] + offset, last_line);
        out += last_line;
      }
    }
  }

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
