#include "bindings/gil.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include "bindings/module.hpp"

namespace gridrush {
namespace {

thread_local PyThreadState* released = nullptr;

void release_gil() { released = PyEval_SaveThread(); }

// Before 3.14, Python ends a thread that asks for the GIL during shutdown by unwinding its stack,
// which would abort at the first destructor above. The thread waits for the exit here instead.
PYBIND11_NOINLINE void take_gil() {
  struct WaitIfUnwound {
    bool unwound = true;
    ~WaitIfUnwound() {
      while (unwound) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  } guard;
  PyEval_RestoreThread(std::exchange(released, nullptr));
  guard.unwound = false;
}

void run_signal_handlers() {
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

}  // namespace

WithoutGil::WithoutGil() { release_gil(); }
WithoutGil::~WithoutGil() { take_gil(); }

void raise_pending_signal() {
  // XLA calls the core without the GIL, from threads that Python may not know.
  if (released == nullptr) return PyGILState_Check() != 0 ? run_signal_handlers() : void();
  struct WithGil {
    WithGil() { take_gil(); }
    ~WithGil() { release_gil(); }
  } const gil;
  run_signal_handlers();
}

}  // namespace gridrush
