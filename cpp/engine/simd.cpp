#include "engine/simd.hpp"

#include <cstdlib>
#include <string_view>

namespace gridrush {

bool uses_avx2() {
#if GRIDRUSH_HAS_AVX2
  static const bool chosen = [] {
    const char* forced = std::getenv("GRIDRUSH_ISA");  // NOLINT(concurrency-mt-unsafe)
    if (forced != nullptr && std::string_view(forced) == "baseline") return false;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  }();
  return chosen;
#else
  return false;
#endif
}

}  // namespace gridrush
