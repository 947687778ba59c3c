#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/any_batch.hpp"

// A snapshot holds one record of 32-bit words per row:
//   format version | fingerprint (2) | stream (2) | step count | flags | game state... | checksum
namespace gridrush::snapshot {

inline constexpr uint32_t kVersion = 1;
inline constexpr size_t kHeaderWords = 3;

size_t record_words(const AnyBatch& batch);

// `rows` must be valid row numbers.
void save(AnyBatch& batch, std::span<const int64_t> rows, uint32_t* records);

// `records` holds one record per entry of `rows`, or one for all of them, each of `width` words.
// Every record is checked before any row changes.
void load(AnyBatch& batch, std::span<const int64_t> rows, std::span<const uint32_t> records,
          size_t width);

}  // namespace gridrush::snapshot
