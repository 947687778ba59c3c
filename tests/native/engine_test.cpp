// The thread pool and the batch without Python, so that ThreadSanitizer can watch them.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <vector>

#include "engine/batch.hpp"
#include "engine/functional.hpp"
#include "engine/kernel.hpp"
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

// Plays `calls` calls of one millisecond alone, or `shared` milliseconds with the workers. Returns
// the share of the time that went to shared calls.
double governed(Governor& governor, double shared, int calls) {
  double alone = 0;
  double together = 0;
  for (int call = 0; call < calls; ++call) {
    if (governor.should_share(1e6)) {
      governor.record_shared(1e6, shared * 1e6);
      together += shared;
    } else {
      governor.record_solo(1e6, 1e6);
      alone += 1;
    }
  }
  return together / (together + alone);
}

void test_governor() {
  Governor governor;
  expect(!governor.should_share(1e6) && governor.should_share(1e9),
         "the first call is shared only if it is obviously long");
  expect(governed(governor, 0.5, 1000) > 0.98, "the governor shares while that is faster");
  expect(governed(governor, 3, 5000) < 0.06, "the governor works alone while sharing is slower");
  expect(governed(governor, 0.5, 5000) > 0.9, "the governor shares again once that pays");
}

using Buffers = std::vector<std::vector<uint8_t>>;

struct Run {
  std::vector<float> rewards;
  std::vector<uint8_t> terminations;
  std::vector<uint8_t> truncations;
  std::vector<uint8_t> resets;
  std::vector<int64_t> actions;
  Buffers arrays;
  std::vector<double> returns;
  std::vector<uint32_t> snapshot;

  bool operator==(const Run&) const = default;
};

std::vector<uint32_t> snapshot_of(Batch& batch) {
  std::vector<int64_t> rows(batch.rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<uint32_t> words(rows.size() * snapshot::Format(batch.kernel(), 0).words());
  batch.save(rows, words.data());
  return words;
}

Arrays allocate(const Fields& fields, size_t count, Buffers& buffers) {
  Arrays arrays{};
  for (size_t slot = 0; slot < fields.size(); ++slot) {
    arrays[slot] = buffers.emplace_back(count * fields[slot].bytes()).data();
  }
  return arrays;
}

void seed(Batch& batch) {
  std::vector<uint64_t> seeds(batch.rows());
  std::iota(seeds.begin(), seeds.end(), 0);
  Buffers buffers;
  const Arrays observation = allocate(batch.traits()[Part::observation], batch.rows(), buffers);
  batch.reset({.seeds = seeds.data()}, observation, nullptr);
}

// Half-random steps of the expert, then the same actions again as a plain rollout.
Run play(Batch& batch, size_t steps) {
  const size_t count = steps * batch.rows();
  Run run;
  run.rewards.resize(count);
  run.actions.resize(count);
  for (auto* flags : {&run.terminations, &run.truncations, &run.resets}) flags->resize(count);
  const Fields& fields = batch.traits()[Part::observation];
  const Arrays observation = allocate(fields, count, run.arrays);
  const Arrays info = allocate(batch.traits()[Part::info], count, run.arrays);
  const Sinks<float> sinks = {run.rewards.data(),
                              run.terminations.data(),
                              run.truncations.data(),
                              &observation,
                              &info,
                              nullptr,
                              run.actions.data(),
                              run.resets.data()};
  const Policy expert(Policy::Kind::expert, 0.5);
  batch.step(nullptr, steps, sinks, &expert);
  const Integers again = {run.actions.data(), sizeof(int64_t), true};
  batch.step(&again, steps, sinks);
  run.returns = batch.totals().returns;
  run.snapshot = snapshot_of(batch);
  batch.read(run.snapshot, run.snapshot.size() / batch.rows(), Part::observation,
             allocate(fields, batch.rows(), run.arrays));
  return run;
}

void test_threads_change_nothing(const std::shared_ptr<const AnyKernel>& kernel) {
  for (const size_t rows : {1, 7, 255, 256, 65'537}) {
    for (const Autoreset mode : {Autoreset::next_step, Autoreset::same_step, Autoreset::disabled}) {
      const auto run_on = [&](size_t threads) {
        Batch batch(
            kernel,
            {.rows = rows, .time_limit = 3, .autoreset = mode, .threads = threads, .totals = true});
        seed(batch);
        return play(batch, rows > 1000 ? 3 : 300);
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

// A game that notes the threads which step it. Its first step waits for a second thread.
struct Witness : Tornado {
  static constexpr bool kLanewise = false;
  static inline std::atomic<int> threads = 0;

  using Tornado::Tornado;
  Outcome<Reward> step(State& state, Action action, Rng& rng) const {
    thread_local const auto deadline =
        (++threads, std::chrono::steady_clock::now() + std::chrono::seconds(20));
    while (threads < 2 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    return Tornado::step(state, action, rng);
  }
};

void test_a_long_rollout_uses_two_threads() {
  Batch batch(std::make_shared<Kernel<Witness>>(6, 8, 1), {.rows = 64, .threads = 2});
  seed(batch);
  play(batch, 2000);
  expect(Witness::threads == 2, "a long rollout is stepped by two threads");
}

// Threads that share one game each reset and step states of their own.
void test_pure_functions(const std::shared_ptr<const AnyKernel>& kernel) {
  const Functional game(kernel, 5, 0);
  const auto play_alone = [&] {
    constexpr size_t kRows = 300;
    std::vector<uint32_t> seeds(2 * kRows), states(kRows * game.state_words()), actions(kRows, 1);
    std::vector<float> rewards(kRows);
    std::vector<uint8_t> terminations(kRows), truncations(kRows);
    std::iota(seeds.begin(), seeds.end(), 0);
    const auto bytes = [](auto&... arrays) {
      return std::vector{std::as_writable_bytes(std::span(arrays))...};
    };
    game.run(Functional::Call::reset, {}, bytes(seeds), bytes(states));
    for (int step = 0; step < 20; ++step) {
      game.run(Functional::Call::step, {}, bytes(states, actions),
               bytes(states, rewards, terminations, truncations));
    }
    return states;
  };
  std::vector<uint32_t> theirs;
  std::thread other([&] { theirs = play_alone(); });
  const std::vector<uint32_t> ours = play_alone();
  other.join();
  expect(ours == theirs, "the pure functions are re-entrant");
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
  Batch batch(std::make_shared<Kernel<sliding::Puzzle<16>>>(sliding_options(2000)),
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
  test_governor();
  const std::array<std::shared_ptr<const AnyKernel>, 2> kernels = {
      std::make_shared<Kernel<Tornado>>(6, 8, 1),
      std::make_shared<Kernel<sliding::Puzzle<16>>>(sliding_options({}))};
  for (const auto& kernel : kernels) {
    test_threads_change_nothing(kernel);
    test_pure_functions(kernel);
  }
  test_a_long_rollout_uses_two_threads();
  test_an_interrupt_changes_nothing();
  std::printf("%d passed, %d failed\n", passed, failed);
  return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
