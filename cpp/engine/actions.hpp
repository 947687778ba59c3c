#pragma once

#include <cstddef>
#include <cstdint>

namespace gridrush {

// A caller's contiguous integers, of any width.
struct Integers {
  const void* data;
  size_t item_bytes;
  bool is_signed;

  // Values beyond int64 saturate.
  int64_t operator[](size_t index) const;
};

// These copy [begin, end) to the same places in `out`. A step reads only the copy, so a thread
// that rewrites the caller's array cannot slip a value past the check.
bool copy_if_below(const Integers& values, size_t begin, size_t end, uint32_t bound, uint8_t* out);
void copy_all(const Integers& values, size_t begin, size_t end, int64_t* out);

}  // namespace gridrush
