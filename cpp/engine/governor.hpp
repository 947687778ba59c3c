#pragma once

#include <algorithm>

namespace gridrush {

// Decides whether a batch's next long call uses the workers. Sharing loses when the other cores
// are taken or memory is the limit, so the governor compares each shared call with the pace of
// one thread, and after a loss works alone until that loss is a small part of the time spent.
// Times are nanoseconds, and `work` is any measure proportional to a call's length.
class Governor {
 public:
  bool should_share(double work) const {
    return solo_time_left_ <= 0 || (solo_calls_ == 0 && work > kObviouslyLong);
  }

  void record_solo(double work, double elapsed) {
    const double pace = elapsed / work;
    // Follows a faster call at once and a slower one slowly, since noise only ever adds time.
    solo_pace_ = solo_calls_++ == 0 ? pace : std::min(pace, solo_pace_ * 1.05);
    if (solo_calls_ >= kCallsToWarmUp) solo_time_left_ -= elapsed;
  }

  void record_shared(double work, double elapsed) {
    if (solo_calls_ == 0) {
      solo_calls_ = 1;
      solo_pace_ = 2 * elapsed / work;
      return;
    }
    credit_ = std::min(credit_ + solo_pace_ * work - elapsed, kMaxCredit);
    if (credit_ < -kAllowance) {
      solo_time_left_ = std::min(-credit_ * kPatience, kLongestPause);
      credit_ = 0;
    }
  }

 private:
  static constexpr double kObviouslyLong = 20e6;
  static constexpr long kCallsToWarmUp = 4;  // The first calls pay for fresh pages.
  static constexpr double kAllowance = 0.3e6;
  static constexpr double kMaxCredit = 20e6;
  static constexpr double kPatience = 40;
  static constexpr double kLongestPause = 2e9;

  double solo_pace_ = 0;
  double solo_time_left_ = 1;
  double credit_ = 0;
  long solo_calls_ = 0;
};

}  // namespace gridrush
