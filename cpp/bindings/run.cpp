#include "bindings/run.hpp"

#include <string>

#include "bindings/driver.hpp"

namespace gridrush {

void Run::play(Batch& player, size_t first, size_t count, const Integers* actions,
               const Policy* policy) const {
  require(&player == batch && first <= shape.steps && count <= shape.steps - first,
          "these steps are not of this run");
  const size_t row = first * player.rows();
  std::array<Arrays, kGroups> skipped;
  const auto from = [&](Group group, const Fields& fields, size_t rows) -> const Arrays* {
    const auto& arrays = memory[group];
    return arrays ? &(skipped[group] = fields.skip(*arrays, rows)) : nullptr;
  };
  Sinks<float> sinks = results.sinks(*from(kResults, results, row), 0);
  sinks.observation = from(kObservations, player.traits()[Part::observation],
                           row + (shape.with_policy ? player.rows() : 0));
  sinks.info = from(kInfo, player.traits()[Part::info], row);
  sinks.episodes = from(kEpisodes, player.totals().report, row);
  player.step(actions, count, sinks, policy);
}

RunMaker::RunMaker(Batch& batch, const RunShape& shape)
    : batch_(batch), shape_(shape), results_(batch.traits(), shape.with_policy) {
  const auto add = [&](Run::Group group, const Fields& fields, size_t steps) {
    bytes_ += static_cast<double>(steps) * static_cast<double>(batch.rows() * fields.bytes());
    const Shape leading = {static_cast<Py_intptr_t>(steps), static_cast<Py_intptr_t>(batch.rows())};
    outputs_[group].emplace(fields, Outputs::Form{.leading = leading});
  };
  add(Run::kResults, results_, shape.steps);
  if (shape.observations) {
    add(Run::kObservations, batch.traits()[Part::observation],
        shape.steps + (shape.with_policy ? 1 : 0));
  }
  if (shape.info) add(Run::kInfo, batch.traits()[Part::info], shape.steps);
  if (shape.episodes && batch.settings().totals) {
    add(Run::kEpisodes, batch.totals().report, shape.steps);
  }
  limit_output(bytes_, "a run of " + std::to_string(shape.steps) + " steps",
               ". Split it, or pass observations=False");
}

Run RunMaker::make(const py::sequence& given) {
  constexpr std::array kNames = {"out.observations", "out", "out.info", "out.info"};
  Run run = {&batch_, shape_, results_};
  for (size_t group = 0; group < Run::kGroups; ++group) {
    auto& outputs = outputs_[group];
    py::object arrays = outputs ? py::object(given[group]) : py::none();
    if (outputs && arrays.is_none()) {
      run.memory[group] = outputs->take();
      arrays = outputs->build();
    } else if (outputs) {
      run.memory[group] = outputs->borrow(arrays, run.loans, kNames[group]);
    }
    run.groups.append(arrays);
  }
  return run;
}

}  // namespace gridrush
