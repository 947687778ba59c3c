#include "games/pressureplate/atlas.hpp"

#include <cstdlib>

#include "engine/thread_pool.hpp"
#include "games/pressureplate/rooms.hpp"

namespace gridrush::pressureplate {
namespace {

constexpr size_t kLineBytes = 64;

// In its target's room an agent pays for its distance to the target; elsewhere, for each door on
// the way there. The published variant counts the doors on the way to the goal instead.
double reward_for(Tile here, Tile target, int span, uint32_t doors_to_target,
                  uint32_t doors_to_goal, Variant variant) {
  const int distance = std::abs(here.x - target.x) + std::abs(here.y - target.y);
  if (doors_to_target == 0) return static_cast<double>(-distance) / span;
  return -static_cast<int>(variant == Variant::published ? doors_to_goal : doors_to_target);
}

}  // namespace

Atlas::Atlas(const std::vector<Map>& maps, const Sensor& sensor, Variant variant) {
  require(!maps.empty(), "the game needs a map");
  agents_ = Level(maps[0]).agents();
  record_words_ = Sheet::record_words(agents_, sensor.view_bytes());
  uint32_t cells = 0;
  for (const Map& map : maps) {
    const Level& level = levels_.emplace_back(map);
    require(level.agents() == agents_, "the maps are for teams of different sizes");
    pages_.push_back({level.strides(), level.goal(), cells, static_cast<uint32_t>(pages_.size())});
    cells += level.cells();
    require(uint64_t{cells} * record_words_ * sizeof(uint16_t) <= kMaxBytes,
            "the layouts need more than 4 GiB of tables: take fewer, or a smaller sensor_range");
  }
  words_.resize(cells * record_words_ + kLineBytes);
  const size_t past_line = reinterpret_cast<uintptr_t>(words_.data()) % kLineBytes;
  const size_t skipped = (kLineBytes - past_line) / sizeof(uint16_t);
  records_ = &words_[skipped];

  RewardNumbers numbers;
  for (const Page& page : pages_) {
    check_interrupt();
    const BlankSheet sheet(records_ + page.first * record_words_, record_words_);
    fill(level(page), sheet, variant, numbers);
    sensor.survey(level(page), sheet);
  }
}

void Atlas::fill(const Level& level, BlankSheet sheet, Variant variant, RewardNumbers& numbers) {
  const Rooms rooms(level);
  const std::vector<uint32_t> to_goal = rooms.doors_from(level.goal());
  for (Cell cell = 0; cell < level.cells(); ++cell) {
    sheet.barrier(cell) = to_goal[cell] == kUnreached ? kWall : level[cell].barrier;
    sheet.position(cell) = static_cast<uint16_t>(level[cell].x + 256 * level[cell].y);
  }
  for (size_t agent = 0; agent < agents_; ++agent) {
    const Cell target = level.target(agent);
    sheet.target(target) = target == level.goal() ? kGoalBit : door_of(agent);
    const std::vector<uint32_t> to_target = rooms.doors_from(target);
    for (Cell cell = 0; cell < level.cells(); ++cell) {
      if (sheet.barrier(cell) == kWall) continue;
      const double reward = reward_for(level[cell], level[target], rooms.span(), to_target[cell],
                                       to_goal[cell], variant);
      const auto [entry, is_new] =
          numbers.try_emplace(reward, static_cast<uint16_t>(rewards_.size()));
      if (is_new) rewards_.push_back(reward);
      sheet.reward(cell, agent) = entry->second;
    }
  }
}

}  // namespace gridrush::pressureplate
