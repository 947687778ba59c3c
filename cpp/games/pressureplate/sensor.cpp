#include "games/pressureplate/sensor.hpp"

namespace gridrush::pressureplate {

Sensor::Sensor(uint32_t range, Variant variant) : variant_(variant) {
  require(range <= kMaxRange, "the sensor range is too large");
  reach_ = static_cast<int>(range / 2);
  side_ = 2 * reach_ + 1;
  window_values_ = (variant == Variant::published ? kWalls : kWalls + 1) * side_ * side_;
  centre_ = index(kAgents, 0, 0);
  corner_ = reach_ + 256 * reach_;
  offsets_.resize(2 * corner_ + 2);
  for (int dy = -reach_; dy <= reach_; ++dy) {
    for (int dx = -reach_; dx <= reach_; ++dx) {
      offsets_[corner_ + dx + 256 * dy] = static_cast<int16_t>(index(kAgents, dx, dy) - centre_);
    }
  }
}

// For each cell, a bit for every window in which it shows while all doors are closed.
std::vector<uint8_t> Sensor::windows_by_cell(const Level& level) const {
  std::vector<uint8_t> windows(level.cells());
  for (Cell cell = 0; cell < level.cells(); ++cell) {
    const Doors barrier = level[cell].barrier;
    if (barrier == kWall && variant_ == Variant::documented) windows[cell] = 1 << kWalls;
    if (barrier != kWall && barrier != 0) windows[cell] = 1 << kDoors;
  }
  for (size_t agent = 0; agent < level.agents(); ++agent) {
    const Cell target = level.target(agent);
    windows[target] = 1 << (target == level.goal() ? kGoal : kPlates);
    if (variant_ == Variant::published) windows[level.starts()[agent]] = 1 << kAgents;
  }
  return windows;
}

void Sensor::survey(const Level& level, BlankSheet sheet) const {
  const std::vector<uint8_t> windows = windows_by_cell(level);
  for (Cell cell = 0; cell < level.cells(); ++cell) {
    if (level[cell].barrier == kWall) continue;
    const auto show = [&](Window window, int dx, int dy) {
      view::set(sheet.view(cell, level.agents()), window_values_, index(window, dx, dy));
    };
    for (int dy = -reach_; dy <= reach_; ++dy) {
      for (int dx = -reach_; dx <= reach_; ++dx) {
        const int x = level[cell].x + dx;
        const int y = level[cell].y + dy;
        const Cell seen = level.contains(x, y) ? level.cell_at(x, y) : 0;
        sheet.doors_in_sight(cell) |= level[seen].barrier & ~kWall;
        if (windows[seen] != 0) show(static_cast<Window>(std::countr_zero(windows[seen])), dx, dy);
      }
    }
    if (variant_ == Variant::documented) show(kAgents, 0, 0);
  }
}

}  // namespace gridrush::pressureplate
