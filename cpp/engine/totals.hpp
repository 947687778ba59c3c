#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/fields.hpp"

namespace gridrush {

// The totals of each row's episode so far. This is the one place where they are counted.
struct Totals {
  // What Gymnasium's `RecordEpisodeStatistics` gives: zero except where a step ended an episode.
  struct Report : Fields {
    explicit Report(const std::vector<size_t>& reward_shape)
        : returns(array<double>("episode/r", reward_shape)) {}

    Array<double> returns;
    Scalar<int64_t> length = scalar<int64_t>("episode/l");
    Scalar<double> seconds = scalar<double>("episode/t");
    Scalar<bool> ended = scalar<bool>("_episode");
  };

  // One step of the rows from `first` on. `at` is their index in the report's arrays.
  struct Step {
    size_t first;
    size_t count;
    const uint32_t* status;
    uint32_t restarts_by;  // The bits of a status that make a row begin a new episode.
    const float* rewards;
    const Arrays* report;
    size_t at;
    double now;
  };

  Totals(size_t rows, const std::vector<size_t>& reward_shape);

  static double now();  // In seconds.
  void begin(size_t row, double time);
  void count(const Step& step);

  Report report;
  size_t rewards;  // Per row.
  std::vector<double> returns;
  std::vector<uint32_t> lengths;
  std::vector<float> costs;  // The stepper adds to these itself, since they depend on the game.
  std::vector<double> began;
};

}  // namespace gridrush
