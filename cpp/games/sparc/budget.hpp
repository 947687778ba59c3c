#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "engine/thread_pool.hpp"

namespace gridrush::sparc {

// A search gave up. It is never a verdict.
struct SearchLimit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Runs a search, and names the puzzle if it gives up.
template <class Search>
auto naming(const std::string& id, Search search) {
  try {
    return search();
  } catch (const SearchLimit& limit) {
    throw SearchLimit("puzzle " + id + ": " + limit.what());
  }
}

// Counts a search's steps, not its time, so that it gives up at the same point on every machine.
class Budget {
 public:
  explicit Budget(uint64_t steps) : limit_(steps) {}

  // For work that is known to be short: it neither runs out nor listens for Ctrl-C.
  static Budget unwatched() {
    Budget budget(UINT64_MAX);
    budget.next_poll_ = UINT64_MAX;
    return budget;
  }

  void spend(uint64_t steps, const char* activity) {
    spent_ += steps;
    if (spent_ > limit_) {
      throw SearchLimit("gave up " + std::string(activity) + " at the budget of " +
                        std::to_string(limit_) + " search steps");
    }
    if (spent_ > next_poll_) {
      next_poll_ = spent_ + kPollInterval;
      check_interrupt();
    }
  }

  uint64_t spent() const { return spent_; }

 private:
  static constexpr uint64_t kPollInterval = 1 << 16;

  uint64_t limit_;
  uint64_t spent_ = 0;
  uint64_t next_poll_ = kPollInterval;
};

}  // namespace gridrush::sparc
