// A view is the zeros and ones that an agent sees from a cell, kept as bits. As floats, the views
// would leave the cache on the built-in levels and take 350 MB on the largest.
//
// The values are cut into runs of 32, the last of which overlaps its neighbour. Four runs share 16
// bytes and take two bits of each, so that one mask unpacks a whole run.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace gridrush::pressureplate::view {

inline constexpr size_t kRun = 32;

constexpr size_t last_run(size_t count) { return (count - 1) / kRun; }
constexpr size_t byte_of(size_t run, size_t at) { return run / 4 * 16 + at % 16; }
constexpr size_t bytes(size_t count) { return byte_of(last_run(count), 15) + 1; }

inline constexpr auto kMasks = [] {
  std::array<std::array<uint8_t, kRun>, 4> masks{};
  for (size_t run = 0; run < masks.size(); ++run) {
    for (size_t at = 0; at < kRun; ++at) masks[run][at] = 1 << (2 * run + at / 16);
  }
  return masks;
}();

// Sets one of `count` values.
inline void set(void* view, size_t count, size_t index) {
  const size_t overlap = std::max(count, kRun) - kRun;
  const size_t run = index < overlap ? index / kRun : last_run(count);
  const size_t at = index < overlap ? index % kRun : index - overlap;
  static_cast<uint8_t*>(view)[byte_of(run, at)] |= kMasks[run % 4][at];
}

// Writes the first `count` values of a run.
template <class T>
void unpack_run(const uint8_t* view, size_t run, size_t count, T* __restrict out) {
  std::array<uint8_t, kRun> twice;
  std::memcpy(twice.data(), view + byte_of(run, 0), 16);
  std::memcpy(twice.data() + 16, view + byte_of(run, 0), 16);
  for (size_t at = 0; at < count; ++at)
    out[at] = std::min<uint8_t>(twice[at] & kMasks[run % 4][at], 1);
}

template <class Count, class T>
void unpack(const void* view, Count count, T* __restrict out) {
  const auto* const bits = static_cast<const uint8_t*>(view);
  if (count < kRun) return unpack_run(bits, 0, count, out);
  for (size_t run = 0; run < last_run(count); ++run) unpack_run(bits, run, kRun, out + run * kRun);
  unpack_run(bits, last_run(count), kRun, out + count - kRun);
}

}  // namespace gridrush::pressureplate::view
