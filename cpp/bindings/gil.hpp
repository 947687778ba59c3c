#pragma once

namespace gridrush {

// Releases the GIL for its lifetime. Unlike pybind11's guard, it does not abort the process when
// Python exits while a daemon thread is inside.
class WithoutGil {
 public:
  WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();
};

// Runs Python's signal handlers and throws what they raise, inside a WithoutGil or outside one.
void raise_pending_signal();

}  // namespace gridrush
