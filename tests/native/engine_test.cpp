// The thread pool and the batch without Python, so that ThreadSanitizer can watch them.
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <vector>

#include "engine/batch.hpp"
#include "engine/snapshot.hpp"
#include "engine/thread_pool.hpp"
#include "games/sliding/sliding.hpp"
#include "games/tornado/tornado.hpp"
#include "sparc_deck.hpp"

namespace gridrush {
namespace {

int passed = 0;
int failed = 0;

void expect(bool holds, const char* what) {
  ++(holds ? passed : failed);
  if (!holds) std::printf("failed: %s\n", what);
}

template <class Call>
bool throws(Call call) {
  try {
    call();
  } catch (const std::exception&) {
    return true;
  }
  return false;
}

bool each_task_runs_once() {
  for (size_t round = 0; round < 300; ++round) {
    std::vector<int> runs(round % 40);
    parallel_for(runs.size(), 1 + round % 5, [&](size_t task) { ++runs[task]; });
    if (std::ranges::count(runs, 1) != std::ssize(runs)) return false;
  }
  return true;
}

void test_pool() {
  expect(each_task_runs_once(), "each task runs once");
  bool other_caller = false;
  std::thread other([&] { other_caller = each_task_runs_once(); });
  const bool this_caller = each_task_runs_once();
  other.join();
  expect(this_caller && other_caller, "two callers share the pool");

  // Task 0 ends only when it is cancelled, so some other thread must take task 1.
  const auto stuck_or_failing = [](size_t task) {
    if (task == 1) throw std::runtime_error("a task failed");
    for (;;) check_interrupt();
  };
  expect(throws([&] { parallel_for(2, 2, stuck_or_failing); }), "an error cancels the others");
}

using Buffers = std::vector<std::vector<uint8_t>>;

struct Run {
  std::vector<float> rewards;
  std::vector<uint8_t> terminations;
  std::vector<uint8_t> truncations;
  Buffers observation;
  std::vector<int64_t> advice;
  std::vector<uint32_t> snapshot;

  bool operator==(const Run&) const = default;
};

std::vector<uint32_t> snapshot_of(AnyBatch& batch) {
  std::vector<int64_t> rows(batch.rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<uint32_t> words(rows.size() * snapshot::record_words(batch));
  snapshot::save(batch, rows, words.data());
  return words;
}

Arrays allocate(const std::vector<Field>& fields, size_t count, Buffers& buffers) {
  Arrays arrays{};
  for (size_t index = 0; index < fields.size(); ++index) {
    arrays[index] = buffers.emplace_back(count * fields[index].bytes()).data();
  }
  return arrays;
}

void seed(AnyBatch& batch) {
  std::vector<uint64_t> seeds(batch.rows());
  std::iota(seeds.begin(), seeds.end(), 0);
  Buffers buffers;
  batch.reset({.seeds = seeds.data()}, allocate(batch.traits().observation, batch.rows(), buffers),
              allocate(batch.traits().info, batch.rows(), buffers));
}

Run play(AnyBatch& batch, size_t steps) {
  const size_t count = steps * batch.rows();
  Run run;
  run.rewards.resize(count);
  run.terminations.resize(count);
  run.truncations.resize(count);
  run.advice.resize(batch.rows());
  const Arrays arrays = allocate(batch.traits().observation, count, run.observation);
  std::vector<int64_t> actions(count);
  Rng rng;
  for (int64_t& action : actions) action = rng.below(4);
  batch.step(
      {actions.data(), sizeof(int64_t), true}, steps,
      {run.rewards.data(), run.terminations.data(), run.truncations.data(), &arrays, nullptr});
  batch.expert_actions(run.advice.data());
  run.snapshot = snapshot_of(batch);
  return run;
}

template <Game G>
void test_threads_change_nothing(const std::shared_ptr<const G>& game) {
  for (const size_t rows : {1, 7, 255, 256, 65'537}) {
    for (const Autoreset mode : {Autoreset::next_step, Autoreset::same_step, Autoreset::disabled}) {
      const auto run_on = [&](size_t threads) {
        Batch<G> batch(game,
                       {.rows = rows, .time_limit = 3, .autoreset = mode, .threads = threads});
        seed(batch);
        return play(batch, rows > 1000 ? 5 : 300);
      };
      // Two batches at once, which share the game, its lazy tables and the pool.
      Run threaded;
      std::thread other([&] { threaded = run_on(3); });
      const Run alone = run_on(1);
      other.join();
      expect(threaded == alone, "threads change nothing");
    }
  }
}

sliding::Options sliding_options(std::optional<uint32_t> serial_moves) {
  return {{3, 2, false},
          {false, 10, -0.1, -1, false, false},
          sliding::Variation::onehot,
          -1,
          serial_moves,
          {},
          {}};
}

void test_an_interrupt_changes_nothing() {
  using Puzzle = sliding::Puzzle<16>;
  Batch<Puzzle> batch(
      std::make_shared<const Puzzle>(sliding_options(2000)),
      {.rows = 64, .time_limit = 1, .autoreset = Autoreset::same_step, .threads = 2});
  seed(batch);
  const std::vector<uint32_t> before = snapshot_of(batch);
  set_interrupt_check([] { throw std::runtime_error("interrupted"); });
  expect(throws([&] { play(batch, 5000); }), "an interrupt stops a long call");
  set_interrupt_check(nullptr);
  expect(snapshot_of(batch) == before, "an interrupt changes nothing");
}

}  // namespace
}  // namespace gridrush

int main() {  // NOLINT(bugprone-exception-escape)
  using namespace gridrush;
  test_pool();
  expect(sparc::threads_share_a_deck(), "threads share a SPaRC deck");
  test_threads_change_nothing(std::make_shared<const Tornado>(6, 8, 1));
  test_threads_change_nothing(std::make_shared<const sliding::Puzzle<16>>(sliding_options({})));
  test_an_interrupt_changes_nothing();
  std::printf("%d passed, %d failed\n", passed, failed);
  return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
