#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace gridrush {

struct Range {
  size_t begin;
  size_t end;
};

// Memory for the rows of some game. Its caller owns it, and its kernel gives it meaning.
class Rows {
 public:
  // The spare rows keep the columns of a batch of 2^k rows out of each other's cache sets.
  Rows(size_t count, size_t row_bytes)
      : capacity_(count == 0 ? 0 : (count / 16 + 5) * 16), lines_(capacity_ / 16 * row_bytes / 4) {}

  size_t capacity() const { return capacity_; }

  template <class T>
  T* as() {
    return reinterpret_cast<T*>(lines_.data());
  }

 private:
  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes{};
  };

  size_t capacity_;
  std::vector<CacheLine> lines_;
};

}  // namespace gridrush
