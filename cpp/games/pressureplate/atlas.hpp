#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "games/pressureplate/level.hpp"
#include "games/pressureplate/sensor.hpp"
#include "games/pressureplate/sheet.hpp"

namespace gridrush::pressureplate {

// The levels of a game, all for one size of team, and their sheets.
class Atlas {
 public:
  static constexpr uint64_t kMaxBytes = uint64_t{4} << 30;

  Atlas(const std::vector<Map>& maps, const Sensor& sensor, Variant variant);
  Atlas(const Atlas&) = delete;
  Atlas& operator=(const Atlas&) = delete;

  size_t agents() const { return agents_; }
  const std::vector<Level>& levels() const { return levels_; }
  const Page& page(size_t number) const { return pages_[number]; }
  const Level& level(const Page& page) const { return levels_[page.number]; }
  Sheet sheet(const Page& page) const {
    return {records_ + page.first * record_words_, record_words_};
  }
  const double* rewards() const { return rewards_.data(); }

 private:
  using RewardNumbers = std::unordered_map<double, uint16_t>;

  void fill(const Level& level, BlankSheet sheet, Variant variant, RewardNumbers& numbers);

  size_t agents_ = 0;
  size_t record_words_ = 0;
  uint16_t* records_ = nullptr;  // From the first cache line that begins in `words_`.
  std::vector<uint16_t> words_;
  // Each value once. Fractions of numbers up to 254, and counts of doors, are fewer than 2^16.
  std::vector<double> rewards_;
  std::vector<Level> levels_;
  std::vector<Page> pages_;
};

}  // namespace gridrush::pressureplate
