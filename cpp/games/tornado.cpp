#include "games/tornado.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>

namespace gridrush {

Tornado::Tornado(int rows, int columns, int pace)
    : rows_(rows),
      columns_(columns),
      pace_(pace),
      squares_(static_cast<uint32_t>(rows) * static_cast<uint32_t>(columns)) {
  require(rows >= 3 && rows <= 256 && columns >= 4 && columns <= 256, "shape out of range");
  require(pace >= 0 && pace <= 8, "tornado_step_size out of range");
  landings_.resize(walk(squares(), 0));
  gusts_.resize(squares());
  std::map<std::vector<uint32_t>, Gust> known;
  for (Square square = 0; square < squares(); ++square) {
    landings_[flight(square)] = land_on(square).word;
    if (is_cliff(square)) continue;
    ground_.push_back(square);
    for (Action action = 0; action < kActions; ++action) {
      landings_[walk(square, action)] = land_on(moved(square, action)).word;
    }
    const std::vector<uint32_t> drifts = drifts_from(square);
    const auto [entry, is_new] = known.try_emplace(drifts, Gust::of(drifts_.size(), drifts.size()));
    if (is_new) drifts_.insert(drifts_.end(), drifts.begin(), drifts.end());
    gusts_[square] = entry->second.word;
  }
}

bool Tornado::is_cliff(Square square) const {
  const int row = static_cast<int>(square) / columns_;
  const int column = static_cast<int>(square) % columns_;
  return (row == rows_ / 2 - 1 || row == rows_ / 2) && column >= 1 && column <= columns_ - 3;
}

Tornado::Square Tornado::shifted(Square square, int down, int right) const {
  const int row = std::clamp(static_cast<int>(square) / columns_ + down, 0, rows_ - 1);
  const int column = std::clamp(static_cast<int>(square) % columns_ + right, 0, columns_ - 1);
  return static_cast<Square>(row * columns_ + column);
}

Tornado::Square Tornado::moved(Square square, Action action) const {
  constexpr std::array kDown = {-1, 0, 1, 0};
  constexpr std::array kRight = {0, 1, 0, -1};
  return shifted(square, kDown[action], kRight[action]);
}

Tornado::Landing Tornado::land_on(Square square) const {
  return is_cliff(square) ? Landing::of(0, true) : Landing::of(square, false);
}

// Clamping makes several offsets reach one border square, which is therefore listed as often.
std::vector<uint32_t> Tornado::drifts_from(Square square) const {
  std::vector<uint32_t> drifts;
  for (int down = -pace_; down <= pace_; ++down) {
    for (int right = -pace_; right <= pace_; ++right) {
      const Square target = shifted(square, down, right);
      if (!is_cliff(target)) drifts.push_back(target - square);
    }
  }
  return drifts;
}

void Tornado::reset(State& state, Rng& rng, std::span<const int32_t> placement) const {
  require(placement.size() == 2, "a placement is two squares");
  const auto place = [this](Square& piece, int32_t square, const std::string& name) {
    if (square == -1) return;
    piece = static_cast<Square>(square);
    if (is_ground(piece)) return;
    throw std::invalid_argument(name + " must be a square that is not on the cliff, not " +
                                std::to_string(square));
  };
  reset(state, rng);
  place(state.elf, placement[0], "elf");
  place(state.tornado, placement[1], "tornado");
}

void Tornado::save(State state, std::span<uint32_t> words) const {
  words[0] = state.elf;
  words[1] = state.tornado;
}

bool Tornado::load(State& state, std::span<const uint32_t> words) const {
  state = {words[0], words[1]};
  return is_ground(state.elf) && is_ground(state.tornado);
}

}  // namespace gridrush
