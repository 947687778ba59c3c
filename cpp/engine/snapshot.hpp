#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/any_kernel.hpp"

// A snapshot holds one record of 32-bit words per row:
//   format version | fingerprint (2) | stream (2) | step count | flags | game state... | checksum
namespace gridrush::snapshot {

inline constexpr uint32_t kVersion = 1;
inline constexpr size_t kHeaderWords = 3;

// The records of one game with one set of options.
class Format {
 public:
  Format(const AnyKernel& kernel, uint64_t fingerprint)
      : kernel_(kernel), fingerprint_(fingerprint) {}

  size_t words() const {
    return kHeaderWords + AnyKernel::kRowWords + kernel_.traits().saved_words + 1;
  }

  void save(Rows& rows, size_t row, uint32_t* record) const;
  // Throws for a bad record, which it calls by its `number`. The row then holds no valid state.
  void check_and_load(Rows& rows, size_t row, std::span<const uint32_t> record,
                      size_t number) const;
  // Only for a record whose header and checksum are right.
  bool load(Rows& rows, size_t row, std::span<const uint32_t> record) const;

 private:
  const AnyKernel& kernel_;
  uint64_t fingerprint_;
};

}  // namespace gridrush::snapshot
