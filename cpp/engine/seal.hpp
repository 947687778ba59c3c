#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "engine/rng.hpp"

namespace gridrush {

// A checksum that changes with any one word. It is four words wide, so it takes one multiplication
// for every four words and never has to add up the lanes of a register.
using Seal = std::array<uint32_t, 4>;

template <size_t kWords>
Seal seal_of(const void* words, Seal key) {
  static constexpr auto kFactors = [] {
    std::array<uint32_t, kWords + 3> factors{};
    for (size_t at = 0; at < factors.size(); ++at)
      factors[at] = static_cast<uint32_t>(scramble(at)) | 1;
    return factors;
  }();
#ifdef __GNUC__
  using Lanes [[gnu::vector_size(16)]] = uint32_t;
  Lanes sum;
  std::memcpy(&sum, &key, sizeof sum);
  for (size_t first = 0; first + 4 <= kWords; first += 4) {
    Lanes lanes;
    Lanes factors;
    std::memcpy(&lanes, static_cast<const uint32_t*>(words) + first, sizeof lanes);
    std::memcpy(&factors, &kFactors[first], sizeof factors);
    sum += lanes * factors;
  }
  std::memcpy(&key, &sum, sizeof sum);
  constexpr size_t kDone = kWords / 4 * 4;
#else
  constexpr size_t kDone = 0;
#endif
  for (size_t at = kDone; at < kWords; ++at) {
    uint32_t word = 0;
    std::memcpy(&word, static_cast<const uint32_t*>(words) + at, sizeof word);
    key[at % 4] += word * kFactors[at];
  }
  return key;
}

}  // namespace gridrush
