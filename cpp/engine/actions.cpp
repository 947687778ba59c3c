#include "engine/actions.hpp"

#include <algorithm>
#include <limits>
#include <type_traits>

#include "engine/simd.hpp"

namespace gridrush {
namespace {

template <class Visit>
auto visit_typed(const Integers& values, Visit visit) {
  const auto as = [&]<class Signed>(Signed) {
    return values.is_signed ? visit(static_cast<const Signed*>(values.data))
                            : visit(static_cast<const std::make_unsigned_t<Signed>*>(values.data));
  };
  switch (values.item_bytes) {
    case 1:
      return as(int8_t{});
    case 2:
      return as(int16_t{});
    case 4:
      return as(int32_t{});
    default:
      return as(int64_t{});
  }
}

template <class T>
int64_t saturated(T value) {
  if constexpr (std::is_same_v<T, uint64_t>) {
    return static_cast<int64_t>(std::min<uint64_t>(value, std::numeric_limits<int64_t>::max()));
  } else {
    return value;
  }
}

}  // namespace

int64_t Integers::operator[](size_t index) const {
  return visit_typed(*this, [=](const auto* items) { return saturated(items[index]); });
}

bool copy_if_below(const Integers& values, size_t begin, size_t end, uint32_t bound, uint8_t* out) {
  return visit_typed(values, [=]<class T>(const T* data) {
    return dispatch([=] {
      // Two cheap reductions, because AVX2 has no maximum of 64-bit lanes.
      std::make_unsigned_t<T> all_bits = 0;
      uint8_t largest = 0;
      const T* const from = data + begin;
      uint8_t* const to = out + begin;
      const size_t count = end - begin;
      GRIDRUSH_INDEPENDENT
      for (size_t index = 0; index < count; ++index) {
        const auto value = static_cast<std::make_unsigned_t<T>>(from[index]);
        const auto byte = static_cast<uint8_t>(value);
        all_bits |= value;
        largest = std::max(largest, byte);
        to[index] = byte;
      }
      return uint64_t{all_bits} >> 8 == 0 && largest < bound;
    });
  });
}

void copy_all(const Integers& values, size_t begin, size_t end, int64_t* out) {
  visit_typed(values, [=]<class T>(const T* data) {
    dispatch([=] { std::transform(data + begin, data + end, out + begin, saturated<T>); });
  });
}

}  // namespace gridrush
