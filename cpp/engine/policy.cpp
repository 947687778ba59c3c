#include "engine/policy.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "engine/game.hpp"

namespace gridrush {

Policy::Policy(Kind kind, double epsilon) : kind_(kind) {
  require(epsilon >= 0 && epsilon <= 1, "epsilon out of range");
  exploration_ = static_cast<uint32_t>(epsilon * (1U << 31));
}

Policy::Policy(std::span<const double> chances, uint32_t actions, double epsilon)
    : Policy(Kind::table, epsilon) {
  require(actions >= 1 && actions <= 1 << kAliasBits && chances.size() % actions == 0 &&
              chances.size() <= size_t{std::numeric_limits<int32_t>::max()},
          "table size out of range");
  table_.resize(chances.size());
  for (size_t first = 0; first < chances.size(); first += actions) {
    // The least likely action fills part of its own column, and the likeliest fills the rest.
    std::array<double, 1 << kAliasBits> left;
    std::array<uint32_t, 1 << kAliasBits> open;
    for (uint32_t action = 0; action < actions; ++action) {
      left[action] = chances[first + action] * actions;
      open[action] = action;
    }
    for (auto end = open.begin() + actions; end != open.begin(); --end) {
      const auto [least, most] =
          std::ranges::minmax_element(open.begin(), end, {}, [&](uint32_t a) { return left[a]; });
      const double share = std::min(left[*least] * kWhole, kWhole - 1.0);
      table_[first + *least] = (share > 0 ? static_cast<uint32_t>(share) : 0) << kAliasBits | *most;
      left[*most] -= 1 - left[*least];
      *least = *(end - 1);
    }
  }
}

}  // namespace gridrush
