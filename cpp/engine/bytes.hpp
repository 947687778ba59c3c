// Operations on short runs of bytes, spelt so that they compile to a few vector instructions.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace gridrush {

// Calls `visit(offset)` for runs of kWidth items that cover [0, count), the last one overlapping
// its neighbour. Runs of a fixed width compile to single vector instructions, with no loop for the
// remainder. `count` must be at least kWidth.
template <size_t kWidth, class Visit>
void for_each_run(size_t count, Visit visit) {
  for (size_t offset = 0; offset + kWidth < count; offset += kWidth) visit(offset);
  visit(count - kWidth);
}

// Turns each zero into `value` and each `value` into zero.
template <size_t kSize>
void swap_with_zero(std::array<uint8_t, kSize>& bytes, uint8_t value) {
#ifdef __GNUC__
  using Lanes [[gnu::vector_size(16)]] = uint8_t;
  for (size_t first = 0; first < kSize; first += sizeof(Lanes)) {
    Lanes run;
    std::memcpy(&run, &bytes[first], sizeof run);
    run ^= reinterpret_cast<Lanes>((run == 0) | (run == value)) & value;
    std::memcpy(&bytes[first], &run, sizeof run);
  }
#else
  for (uint8_t& byte : bytes) byte ^= byte == 0 || byte == value ? value : 0;
#endif
}

// Writes eight bytes as `T(byte) / divisor`, and as `for_zero` where a byte is zero.
template <class T>
void widen_eight(const uint8_t* bytes, T* out, T divisor, T for_zero) {
#ifdef __GNUC__
  // Spelt with vector types, because compilers leave a loop this short scalar.
  using Ints [[gnu::vector_size(32)]] = int32_t;
  using Values [[gnu::vector_size(32), gnu::aligned(4)]] = T;
  const Ints ints = {bytes[0], bytes[1], bytes[2], bytes[3],
                     bytes[4], bytes[5], bytes[6], bytes[7]};
  const Values values = __builtin_convertvector(ints, Values) / divisor;
  *reinterpret_cast<Values*>(out) = ints == 0 ? for_zero : values;
#else
  for (int i = 0; i < 8; ++i) out[i] = bytes[i] == 0 ? for_zero : T(bytes[i]) / divisor;
#endif
}

template <size_t kWidth>
void copy_in_runs(void* destination, const void* source, size_t bytes) {
  for_each_run<kWidth>(bytes, [=](size_t offset) {
#ifdef __GNUC__
    // Through a vector type, because GCC splits a plain 32-byte memcpy in two.
    typedef uint8_t Lanes [[gnu::vector_size(kWidth)]];  // NOLINT(modernize-use-using)
#else
    using Lanes = std::array<uint8_t, kWidth>;
#endif
    Lanes run;
    std::memcpy(&run, static_cast<const char*>(source) + offset, sizeof run);
    std::memcpy(static_cast<char*>(destination) + offset, &run, sizeof run);
  });
}

// Calls `visit` with the fastest memcpy for this length, for loops that copy tens of bytes at a
// time, where calling the library would cost more than the copy.
template <class Visit>
void with_short_copy(size_t bytes, Visit visit) {
  const auto in_runs_of = [&]<size_t kWidth>() {
    visit([bytes](void* destination, const void* source) {
      if constexpr (kWidth < 32) {
        // Two runs always do, and without a loop.
        copy_in_runs<kWidth>(destination, source, kWidth);
        copy_in_runs<kWidth>(static_cast<char*>(destination) + bytes - kWidth,
                             static_cast<const char*>(source) + bytes - kWidth, kWidth);
      } else {
        copy_in_runs<kWidth>(destination, source, bytes);
      }
    });
  };
  if (bytes >= 32) return in_runs_of.template operator()<32>();
  if (bytes >= 16) return in_runs_of.template operator()<16>();
  if (bytes >= 8) return in_runs_of.template operator()<8>();
  visit([bytes](void* destination, const void* source) {
    if (bytes > 0) copy_in_runs<1>(destination, source, bytes);
  });
}

inline void copy_short(void* destination, const void* source, size_t bytes) {
  with_short_copy(bytes, [=](auto copy) { copy(destination, source); });
}

// Visits the index of each 1 in an array of zeros and ones, eight entries per test.
template <class Visit>
void for_each_marked(std::span<const uint8_t> marks, Visit visit) {
  static_assert(std::endian::native == std::endian::little);
  size_t first = 0;
  for (uint64_t eight = 0; first + sizeof eight <= marks.size(); first += sizeof eight) {
    std::memcpy(&eight, &marks[first], sizeof eight);
    for (; eight != 0; eight &= eight - 1) visit(first + std::countr_zero(eight) / 8);
  }
  for (; first < marks.size(); ++first) {
    if (marks[first] != 0) visit(first);
  }
}

}  // namespace gridrush
