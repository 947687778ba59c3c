#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gridrush {

// `text` is ASCII in a buffer of the field's length, ended by a zero byte if it is shorter.
enum class Dtype { boolean, int8, uint8, int32, int64, float32, float64, text };

// One array of a game's observation or info.
struct Field {
  // Empty for a lone array; "0", "1" for a tuple; "key" or "outer/inner" for dictionaries.
  std::string name;
  Dtype dtype;
  std::vector<size_t> shape = {};
  // Absent from the info of a reset. The game writes zeros there.
  bool after_step = false;
  // The value of a float64 scalar that never changes and that the game never writes.
  std::optional<double> constant = std::nullopt;

  size_t bytes() const {
    constexpr std::array<size_t, 8> kItemBytes = {1, 1, 1, 4, 8, 4, 8, 1};
    size_t total = kItemBytes[static_cast<size_t>(dtype)];
    for (const size_t extent : shape) total *= extent;
    return total;
  }
};

inline constexpr size_t kMaxFields = 16;

// Where each field's array begins.
using Arrays = std::array<void*, kMaxFields>;

// One row of those arrays, for a game to write to.
class Output {
 public:
  Output(const Arrays& arrays, size_t row) : arrays_(&arrays), row_(row) {}

  template <class T>
  T* array(size_t field, size_t length) const {
    return static_cast<T*>((*arrays_)[field]) + row_ * length;
  }

  template <class T>
  T& scalar(size_t field) const {
    return *array<T>(field, 1);
  }

 private:
  const Arrays* arrays_;
  size_t row_;
};

}  // namespace gridrush
