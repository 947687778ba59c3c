// A game names each of its output arrays once, and gets a typed handle to write it through:
//
//   struct Info : Fields {
//     Scalar<int64_t> safety = scalar<int64_t>("nearest_water_distance");
//   };
//   void inform(State state, Output out) const { out[info.safety] = state.safety(); }
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace gridrush {

// `text` is ASCII in a buffer of the field's length, ended by a zero byte if it is shorter.
enum class Dtype { boolean, int8, uint8, int32, int64, float32, float64, text };

template <class T, size_t kIndex = 0>
constexpr Dtype dtype_of() {
  using Types = std::tuple<bool, int8_t, uint8_t, int32_t, int64_t, float, double, char>;
  if constexpr (std::is_same_v<T, std::tuple_element_t<kIndex, Types>>) {
    return static_cast<Dtype>(kIndex);
  } else {
    return dtype_of<T, kIndex + 1>();
  }
}

struct Field {
  // Empty for a lone array; "0", "1" for a tuple; "key" or "outer/inner" for dictionaries.
  std::string name;
  Dtype dtype;
  std::vector<size_t> shape;
  // Paid by a step, like the reward, and so zero while a finished episode waits for its reset.
  bool paid = false;

  size_t items() const {
    return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies{});
  }
  size_t bytes() const {
    constexpr std::array<size_t, 8> kItemBytes = {1, 1, 1, 4, 8, 4, 8, 1};
    return items() * kItemBytes[static_cast<size_t>(dtype)];
  }
};

inline constexpr size_t kMaxFields = 16;

// Where each field's array begins.
using Arrays = std::array<void*, kMaxFields>;

// A type that no output has, so that a store to an output does not force a handle's reload.
enum class Index : uint32_t {};

template <class T>
struct Scalar {
  Index slot{};
};

template <class T>
struct Array {
  Index slot{};
  Index items{};
};

class Fields {
 public:
  // Of the types that NumPy gives to Python's numbers, which a single environment returns.
  template <class T>
    requires std::is_same_v<T, bool> || std::is_same_v<T, int64_t> || std::is_same_v<T, double>
  Scalar<T> scalar(std::string name) {
    return {array<T>(std::move(name), {}).slot};
  }

  Scalar<double> payment(std::string name) {
    const Scalar<double> handle = scalar<double>(std::move(name));
    list_.back().paid = true;
    return handle;
  }

  template <class T>
  Array<T> array(std::string name, std::vector<size_t> shape) {
    if (size() == kMaxFields) throw std::invalid_argument("too many fields");
    const Field& field =
        list_.emplace_back(Field{std::move(name), dtype_of<T>(), std::move(shape)});
    return {static_cast<Index>(size() - 1), static_cast<Index>(field.items())};
  }

  size_t size() const { return list_.size(); }
  const Field& operator[](size_t slot) const { return list_[slot]; }
  auto begin() const { return list_.begin(); }
  auto end() const { return list_.end(); }

  // Of one row.
  size_t bytes() const {
    return std::transform_reduce(begin(), end(), size_t{0}, std::plus{},
                                 std::mem_fn(&Field::bytes));
  }

  // The same arrays from a later row on.
  Arrays skip(Arrays arrays, size_t rows) const {
    for (size_t slot = 0; slot < size(); ++slot) {
      arrays[slot] = static_cast<std::byte*>(arrays[slot]) + rows * list_[slot].bytes();
    }
    return arrays;
  }

 private:
  std::vector<Field> list_;
};

// One row of those arrays, for a game to write to.
class Output {
 public:
  Output(const Arrays& arrays, size_t row) : arrays_(&arrays), row_(row) {}

  // By reference: GCC would reload a copied handle for every row, and not vectorise the loop.
  template <class T>
  T& operator[](const Scalar<T>& field) const {
    return static_cast<T*>((*arrays_)[static_cast<size_t>(field.slot)])[row_];
  }

  template <class T>
  T* operator[](const Array<T>& field) const {
    return static_cast<T*>((*arrays_)[static_cast<size_t>(field.slot)]) +
           row_ * static_cast<size_t>(field.items);
  }

 private:
  const Arrays* arrays_;
  size_t row_;
};

}  // namespace gridrush
