#pragma once

#include <atomic>

namespace gridrush {

// A table that an immutable game builds on first use. Threads that race each build their own and
// one wins, so an interrupted build or a fork leaves no lock behind.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() { delete value_.load(); }

  template <class Build>
  void prepare(Build build) const {
    if (value_.load() != nullptr) return;
    const T* built = new T(build());
    const T* none = nullptr;
    if (!value_.compare_exchange_strong(none, built)) delete built;
  }

  // Only after `prepare`.
  const T& operator*() const { return *value_.load(std::memory_order_acquire); }
  const T* operator->() const { return &**this; }

 private:
  mutable std::atomic<const T*> value_{nullptr};
};

}  // namespace gridrush
