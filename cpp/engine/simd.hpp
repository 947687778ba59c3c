// What a loop needs to be vectorised, and the choice of instruction set.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#if defined(__GNUC__) && defined(__x86_64__)
#define GRIDRUSH_HAS_AVX2 1
#else
#define GRIDRUSH_HAS_AVX2 0
#endif

// Placed before a loop whose iterations touch no memory in common.
#if defined(__clang__)
#define GRIDRUSH_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#pragma clang diagnostic ignored "-Wpass-failed"  // Loops over larger games stay scalar.
#elif defined(__GNUC__)
#define GRIDRUSH_INDEPENDENT _Pragma("GCC ivdep")
#else
#define GRIDRUSH_INDEPENDENT
#endif

namespace gridrush {

// `condition ? yes : no` for 32-bit values, in a form that no compiler turns back into a branch.
template <class T>
constexpr T select(bool condition, T yes, T no) {
  const auto if_true = std::bit_cast<uint32_t>(yes);
  const auto if_false = std::bit_cast<uint32_t>(no);
  return std::bit_cast<T>(if_false ^ ((if_true ^ if_false) & (condition ? ~0U : 0U)));
}

// `first || second` without the branch.
constexpr bool either(bool first, bool second) { return (int{first} | int{second}) != 0; }

// `table[index]` with the signed 32-bit index that gather instructions take.
inline uint32_t lookup(const std::vector<uint32_t>& table, uint32_t index) {
  return table.data()[static_cast<int32_t>(index)];  // NOLINT(readability-simplify-subscript-expr)
}

template <size_t kValue>
using Constant = std::integral_constant<size_t, kValue>;

// Calls `visit(count)`, with a constant if the count is one of those listed, so that loops unroll.
template <size_t kFirst, size_t... kOthers, class Visit>
auto with_constant(size_t count, Visit visit) {
  if (count == kFirst) return visit(Constant<kFirst>{});
  if constexpr (sizeof...(kOthers) > 0) {
    return with_constant<kOthers...>(count, visit);
  } else {
    return visit(count);
  }
}

// Whether the processor has AVX2 and the variable GRIDRUSH_ISA is not "baseline".
bool uses_avx2();

namespace detail {

// `flatten` inlines the whole call tree, so all of it is compiled for the wrapper's target. The
// kernel is copied so that no store can seem to change what it captured.
#if GRIDRUSH_HAS_AVX2
template <class Kernel>
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten,
  gnu::noinline]] auto run_avx2(const Kernel& kernel) {
  return Kernel(kernel)();
}
#endif

template <class Kernel>
#ifdef __GNUC__
[[gnu::flatten, gnu::noinline]]
#endif
auto run_baseline(const Kernel& kernel) {
  return Kernel(kernel)();
}

}  // namespace detail

// Compiles `kernel` once for each instruction set and calls the best that this processor runs.
template <class Kernel>
auto dispatch(const Kernel& kernel) {
#if GRIDRUSH_HAS_AVX2
  static const bool avx2 = uses_avx2();
  if (avx2) return detail::run_avx2(kernel);
#endif
  return detail::run_baseline(kernel);
}

}  // namespace gridrush
