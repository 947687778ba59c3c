#pragma once

#include <cstddef>
#include <functional>

namespace gridrush {

// Calls `task(i)` once for each i in [0, count), on the caller and up to `threads - 1` workers.
// Each thread starts on its own share and then takes whatever nobody has claimed, so a worker that
// wakes late delays nothing. The first exception cancels the other tasks and reaches the caller.
// Workers start on first use, and again in a forked child.
void parallel_for(size_t count, size_t threads, const std::function<void(size_t)>& task);

// Throws if the user interrupted the call, or if the `parallel_for` it belongs to was cancelled.
// It costs a clock read; long loops call it every millisecond or so, from any thread.
void check_interrupt();

// Sets what `check_interrupt` asks, at most every 20 ms and never from a worker.
void set_interrupt_check(void (*check)());

}  // namespace gridrush
