#include "games/tornado/tornado.hpp"

#include <algorithm>
#include <string>

namespace gridrush {

Tornado::Observation::Observation(Form chosen) : form(chosen) {
  if (form == Form::discrete) number = scalar<int64_t>("");
  if (form == Form::multidiscrete) both = array<int64_t>("", {2});
  if (form != Form::tuple) return;
  elf = scalar<int64_t>("0");
  tornado = scalar<int64_t>("1");
}

Tornado::Tornado(int rows, int columns, int pace, Form form)
    : observation(form),
      rows_(rows),
      columns_(columns),
      pace_(pace),
      squares_(static_cast<uint32_t>(rows) * static_cast<uint32_t>(columns)),
      most_moves_((2 * static_cast<uint32_t>(pace) + 1) * (2 * static_cast<uint32_t>(pace) + 1)) {
  require(rows >= 3 && rows <= 256 && columns >= 4 && columns <= 256, "shape out of range");
  require(pace >= 0 && pace <= 8, "tornado_step_size out of range");
  landings_.resize(walk(squares(), kUp));
  drifts_.resize(drift(squares(), 0));
  funnels_.resize(squares());
  for (Square square = 0; square < squares(); ++square) {
    landings_[flight(square)] = land_on(square).word;
    if (is_cliff(square)) continue;
    ground_.push_back(square);
    for (const Action action : kAllActions) {
      landings_[walk(square, action)] = land_on(moved(square, action)).word;
    }
    const std::vector<Square> targets = targets_from(square);
    std::ranges::copy(targets, &drifts_[drift(square, 0)]);
    funnels_[square] = Funnel::of(square, targets.size());
    starts_.push_back(funnels_[square].word);
  }
  for (uint32_t& target : drifts_) target = funnels_[target].word;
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
  return shifted(square, int{action == kDown} - int{action == kUp},
                 int{action == kRight} - int{action == kLeft});
}

Tornado::Landing Tornado::land_on(Square square) const {
  return is_cliff(square) ? Landing::of(0, true) : Landing::of(square, false);
}

// Clamping makes several offsets reach one border square, which is therefore listed as often.
std::vector<Tornado::Square> Tornado::targets_from(Square square) const {
  std::vector<Square> targets;
  targets.reserve(most_moves_);
  for (int down = -pace_; down <= pace_; ++down) {
    for (int right = -pace_; right <= pace_; ++right) {
      const Square target = shifted(square, down, right);
      if (!is_cliff(target)) targets.push_back(target);
    }
  }
  return targets;
}

void Tornado::reset(State& state, Rng& rng, std::span<const int32_t> placement) const {
  require(placement.size() == 2, "a placement is two squares");
  const auto ground = [this](int32_t square, const std::string& name) {
    if (is_ground(static_cast<Square>(square))) return static_cast<Square>(square);
    throw std::invalid_argument(name + " must be a square that is not on the cliff, not " +
                                std::to_string(square));
  };
  reset(state, rng);
  if (placement[0] != -1) state.elf = ground(placement[0], "elf");
  if (placement[1] != -1) state.tornado = funnels_[ground(placement[1], "tornado")];
}

void Tornado::save(State state, std::span<uint32_t> words) const {
  words[0] = state.elf;
  words[1] = state.tornado.square();
}

bool Tornado::load(State& state, std::span<const uint32_t> words) const {
  if (!is_ground(words[0]) || !is_ground(words[1])) return false;
  state = {words[0], funnels_[words[1]]};
  return true;
}

}  // namespace gridrush
