// A view is the zeros and ones that an agent sees from a cell, kept as bits. As floats, the views
// would leave the cache on the built-in levels and take 350 MB on the largest.
//
// The values are cut into runs of 32, the last of which overlaps its neighbour. Four runs share 16
// bytes and take two bits of each, so that a shift and a mask unpack a whole run.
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
constexpr size_t bit_of(size_t run, size_t at) { return run % 4 * 2 + at / 16; }
constexpr size_t bytes(size_t count) { return byte_of(last_run(count), 15) + 1; }

// Sets one of `count` values.
inline void set(void* view, size_t count, size_t index) {
  const size_t overlap = std::max(count, kRun) - kRun;
  const size_t run = index < overlap ? index / kRun : last_run(count);
  const size_t at = index < overlap ? index % kRun : index - overlap;
  static_cast<uint8_t*>(view)[byte_of(run, at)] |= 1 << bit_of(run, at);
}

template <class T>
void unpack_plainly(const uint8_t* view, size_t run, size_t count, T* out) {
  for (size_t at = 0; at < count; ++at) out[at] = view[byte_of(run, at)] >> bit_of(run, at) & 1;
}

template <class T>
void unpack_run(const uint8_t* view, size_t run, T* __restrict out) {
#ifdef __GNUC__
  using Words [[gnu::vector_size(kRun)]] = uint64_t;
  using Bytes [[gnu::vector_size(kRun)]] = uint8_t;
  std::array<uint64_t, 2> half;
  std::memcpy(&half, view + byte_of(run, 0), sizeof half);
  const Words both = Words{half[0], half[1], half[0], half[1]} >> Words{0, 0, 1, 1};
  const auto values = reinterpret_cast<Bytes>(both >> bit_of(run, 0) & 0x0101'0101'0101'0101);
  if constexpr (sizeof(T) == 1) {
    std::memcpy(out, &values, kRun);
  } else {
    for (size_t at = 0; at < kRun; ++at) out[at] = values[at];
  }
#else
  unpack_plainly(view, run, kRun, out);
#endif
}

template <class Count, class T>
void unpack(const void* view, Count count, T* __restrict out) {
  const auto* const bits = static_cast<const uint8_t*>(view);
  if (count < kRun) return unpack_plainly(bits, 0, count, out);
  for (size_t run = 0; run < last_run(count); ++run) unpack_run(bits, run, out + run * kRun);
  unpack_run(bits, last_run(count), out + count - kRun);
}

}  // namespace gridrush::pressureplate::view
