#include "engine/totals.hpp"

#include <algorithm>
#include <bit>
#include <chrono>

#include "engine/blocks.hpp"
#include "engine/simd.hpp"

namespace gridrush {
namespace {

// `keep ? value : 0` in a form that vectorises.
double kept(bool keep, double value) {
  return std::bit_cast<double>(std::bit_cast<int64_t>(value) & int64_t{keep ? -1 : 0});
}

bool ends(uint32_t status) { return status - 1 < kFinished; }

}  // namespace

Totals::Totals(size_t rows, const std::vector<size_t>& reward_shape)
    : report(reward_shape),
      rewards(report[0].items()),
      returns(rows * rewards),
      lengths(rows),
      costs(rows),
      began(rows) {}

double Totals::now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void Totals::begin(size_t row, double time) {
  std::fill_n(&returns[row * rewards], rewards, 0);
  lengths[row] = 0;
  costs[row] = 0;
  began[row] = time;
}

// A loop for each total, since loops over mixed widths run out of registers.
void Totals::count(const Step& step) {
  // Without a report, the same loops write here.
  struct {
    std::array<double, kMaxAgents * 64> returns;
    std::array<int64_t, 256> lengths;
    std::array<double, 256> seconds;
    std::array<bool, 256> ended;
  } unused;
  const Arrays nowhere = {&unused.returns, &unused.lengths, &unused.seconds, &unused.ended};
  const Output out = step.report != nullptr ? Output(*step.report, step.at) : Output(nowhere, 0);
  dispatch([step, agents = rewards, sums = &returns[step.first * rewards],
            steps = &lengths[step.first], starts = &began[step.first],
            out_returns = out[report.returns], out_lengths = &out[report.length],
            out_seconds = &out[report.seconds], out_ended = &out[report.ended]] {
    const uint32_t* const status = step.status;
    const auto restarts = [&](size_t row) { return (status[row] & step.restarts_by) != 0; };
    with_constant<1>(agents, [&](auto width) {
      GRIDRUSH_INDEPENDENT
      for (size_t row = 0; row < step.count; ++row) {
        for (size_t index = row * width; index < (row + 1) * width; ++index) {
          const double sum = sums[index] + step.rewards[index];
          out_returns[index] = kept(ends(status[row]), sum);
          sums[index] = kept(!restarts(row), sum);
        }
      }
    });
    GRIDRUSH_INDEPENDENT
    for (size_t row = 0; row < step.count; ++row) {
      const uint32_t length = steps[row] + uint32_t{status[row] < kWasOver};
      out_lengths[row] = select(ends(status[row]), length, 0U);
      steps[row] = select(restarts(row), 0U, length);
    }
    GRIDRUSH_INDEPENDENT
    for (size_t row = 0; row < step.count; ++row) {
      const double elapsed = step.now - starts[row];
      out_seconds[row] = kept(ends(status[row]), elapsed);
      starts[row] += kept(restarts(row), elapsed);
    }
    GRIDRUSH_INDEPENDENT
    for (size_t row = 0; row < step.count; ++row) out_ended[row] = ends(status[row]);
  });
}

}  // namespace gridrush
