#include "games/pressureplate/sensor.hpp"

namespace gridrush::pressureplate {

Sensor::Sensor(const Level& level, uint32_t range, Variant variant)
    : level_(level), variant_(variant) {
  require(range <= kMaxRange, "the sensor range is too large");
  reach_ = static_cast<int>(range / 2);
  side_ = 2 * reach_ + 1;
  window_values_ = (variant == Variant::published ? kWalls : kWalls + 1) * side_ * side_;
  views_.resize(level.cells() * view_bytes(window_values_));

  const std::vector<uint8_t> windows = windows_by_cell();
  for (Cell cell = 0; cell < level.cells(); ++cell) {
    const auto [x, y, barrier] = level[cell];
    if (barrier == kWall) continue;
    record_view(cell, windows);
    if (barrier == 0) continue;
    Box& box = doors_[std::countr_zero(barrier)];
    box = {std::min<int>(box.left, x), std::min<int>(box.top, y), std::max<int>(box.right, x),
           std::max<int>(box.bottom, y)};
  }
}

// For each cell, a bit for every window in which it shows while all doors are closed.
std::vector<uint8_t> Sensor::windows_by_cell() const {
  std::vector<uint8_t> windows(level_.cells());
  for (Cell cell = 0; cell < level_.cells(); ++cell) {
    const Doors barrier = level_[cell].barrier;
    if (barrier == kWall && variant_ == Variant::documented) windows[cell] = 1 << kWalls;
    if (barrier != kWall && barrier != 0) windows[cell] = 1 << kDoors;
  }
  for (size_t agent = 0; agent < level_.agents(); ++agent) {
    const Cell target = level_.target(agent);
    windows[target] = 1 << (target == level_.goal() ? kGoal : kPlates);
    if (variant_ == Variant::published) windows[level_.starts()[agent]] = 1 << kAgents;
  }
  return windows;
}

void Sensor::record_view(Cell cell, const std::vector<uint8_t>& windows) {
  uint8_t* const view = &views_[cell * view_bytes(window_values_)];
  const auto mark = [view](int bit) { view[bit / 8] |= 1 << bit % 8; };
  const Tile here = level_[cell];
  for (int dy = -reach_; dy <= reach_; ++dy) {
    for (int dx = -reach_; dx <= reach_; ++dx) {
      const int x = here.x + dx;
      const int y = here.y + dy;
      const uint8_t shown = windows[level_.contains(x, y) ? level_.cell_at(x, y) : 0];
      if (shown != 0) mark(index(static_cast<Window>(std::countr_zero(shown)), dx, dy));
    }
  }
  if (variant_ == Variant::documented) mark(index(kAgents, 0, 0));
}

}  // namespace gridrush::pressureplate
