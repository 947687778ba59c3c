#include "games/sliding/mosaic.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "engine/bytes.hpp"
#include "engine/game.hpp"
#include "engine/simd.hpp"

namespace gridrush::sliding {
namespace {

constexpr float kThirdOfALevel = 1.0F / (255 * 3);

// For float this is `level / 255.0F` to the last bit, without the slow division.
template <class T>
constexpr T shade(uint8_t level) {
  if constexpr (std::is_same_v<T, float>) {
    return static_cast<float>(level) * 3 * kThirdOfALevel;
  } else {
    return level;
  }
}

static_assert([] {
  for (int level = 0; level < 256; ++level) {
    if (shade<float>(static_cast<uint8_t>(level)) != static_cast<float>(level) / 255) return false;
  }
  return true;
}());

// Splits RGB pixels into three planes. `pixels` must have four bytes to spare.
template <class T>
void split(const uint8_t* pixels, size_t count, T* red, size_t plane) {
  size_t done = 0;
#if defined(__clang__) || __GNUC__ >= 12
  // One shuffle for eight pixels. The compiler by itself needs many more.
  if constexpr (std::is_same_v<T, float>) {
    using Half [[gnu::vector_size(16)]] = int32_t;
    using Bytes [[gnu::vector_size(32)]] = uint8_t;
    using Ints [[gnu::vector_size(32)]] = int32_t;
    using Floats [[gnu::vector_size(32), gnu::aligned(4)]] = float;
    for (; done + 8 <= count; done += 8) {
      Half low;
      Half high;
      std::memcpy(&low, pixels + 3 * done, sizeof low);
      std::memcpy(&high, pixels + 3 * done + 12, sizeof high);
      const auto bytes = (Bytes)__builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
      const auto words = (Ints)__builtin_shufflevector(bytes, bytes, 0, 1, 2, 2, 3, 4, 5, 5, 6, 7,
                                                       8, 8, 9, 10, 11, 11, 16, 17, 18, 18, 19, 20,
                                                       21, 21, 22, 23, 24, 24, 25, 26, 27, 27);
      for (size_t channel = 0; channel < 3; ++channel) {
        const Floats levels = __builtin_convertvector(words >> 8 * channel & 0xFF, Floats);
        *reinterpret_cast<Floats*>(red + channel * plane + done) = levels * 3 * kThirdOfALevel;
      }
    }
  }
#endif
  GRIDRUSH_INDEPENDENT
  for (size_t pixel = done; pixel < count; ++pixel) {
    red[pixel] = shade<T>(pixels[3 * pixel]);
    red[plane + pixel] = shade<T>(pixels[3 * pixel + 1]);
    red[2 * plane + pixel] = shade<T>(pixels[3 * pixel + 2]);
  }
}

}  // namespace

Mosaic::Mosaic(const Frame& frame, Pictures pictures)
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

std::vector<size_t> Mosaic::shape(bool channels_first) const {
  if (channels_first) return {3, pictures_.height, pictures_.width};
  return {pictures_.height, pictures_.width, 3};
}

// Writes RGB bytes in order, line by line, which is what memory is fastest at. A band is the lines
// of one row of tiles: `place(first line, lines, write)` calls `write` with the memory for them.
template <class Place>
void Mosaic::paste_bands(const uint8_t* tiles, uint32_t picture, Place place) const {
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
    const size_t lines = std::min(tile_height_, pictures_.height - row * tile_height_);
    place(row * tile_height_, lines, [&](uint8_t* band) {
      with_short_copy(line, [&](auto copy_line) {
        uint8_t* out = band;
        for (size_t offset = 0; offset < line * lines; offset += line) {
          for (size_t column = 0; column < last; ++column, out += line) {
            copy_line(out, sources[column] + offset);
          }
          copy_short(out, sources[last] + offset, last_line);
          out += last_line;
        }
      });
    });
  }
}

// Each band is converted while it is still in the first-level cache.
template <class T>
void Mosaic::paste_converted(const uint8_t* tiles, uint32_t picture, bool channels_first,
                             T* out) const {
  thread_local std::vector<uint8_t> scratch;
  scratch.resize(3 * pictures_.width * tile_height_ + 4);
  dispatch([=, this, band = scratch.data(), width = pictures_.width] {
    const size_t plane = width * pictures_.height;
    paste_bands(tiles, picture, [=](size_t top, size_t lines, auto write) {
      write(band);
      const size_t count = lines * width;
      if (channels_first) return split(band, count, out + top * width, plane);
      std::transform(band, band + 3 * count, out + 3 * top * width, shade<T>);
    });
  });
}

void Mosaic::paste(const uint8_t* tiles, uint32_t picture, bool channels_first,
                   uint8_t* out) const {
  if (channels_first) return paste_converted(tiles, picture, true, out);
  dispatch([=, this] {
    paste_bands(tiles, picture, [=, this](size_t top, size_t /*lines*/, auto write) {
      write(out + 3 * top * pictures_.width);
    });
  });
}

void Mosaic::paste(const uint8_t* tiles, uint32_t picture, bool channels_first, float* out) const {
  paste_converted(tiles, picture, channels_first, out);
}

}  // namespace gridrush::sliding
