#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <utility>

namespace gridrush {

// The SplitMix64 output function: a bijection that spreads neighbouring inputs far apart.
constexpr uint64_t scramble(uint64_t value) {
  value += 0x9E3779B97F4A7C15;
  value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
  value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
  return value ^ (value >> 31);
}

// Blackman and Vigna's xoroshiro64**. It has a period of 2^64 - 1 and needs only 32-bit
// arithmetic, so eight streams advance in one AVX2 register.
struct Rng {
  uint32_t low = 1;
  uint32_t high = 0;

  static constexpr Rng seeded(uint64_t seed) {
    const uint64_t bits = scramble(seed);
    if (bits == 0) return {};  // The one state that the generator never leaves.
    return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
  }

  constexpr uint32_t next() {
    const uint32_t result = std::rotl(low * 0x9E3779BBU, 5) * 5;
    const uint32_t mixed = low ^ high;
    low = std::rotl(low, 26) ^ mixed ^ (mixed << 9);
    high = std::rotl(mixed, 13);
    return result;
  }

  // A draw from [0, bound). It never rejects, so it costs exactly one output and has no branch;
  // each value's probability is within 2^-32 of uniform.
  constexpr uint32_t below(uint32_t bound) {
    return static_cast<uint32_t>((uint64_t{next()} * bound) >> 32);
  }

  // The same draw for a bound up to 2^16, without the 64-bit product that vector lanes lack.
  constexpr uint32_t below_small(uint32_t bound) {
    const uint32_t bits = next();
    return ((bits >> 16) * bound + ((bits & 0xFFFF) * bound >> 16)) >> 16;
  }

  // Fisher-Yates. Returns whether the permutation that it applied is odd.
  template <class T>
  constexpr bool shuffle(std::span<T> items) {
    bool odd = false;
    for (auto count = static_cast<uint32_t>(items.size()); count > 1; --count) {
      const uint32_t pick = below(count);
      std::swap(items[count - 1], items[pick]);
      odd ^= pick != count - 1;
    }
    return odd;
  }
};

}  // namespace gridrush
