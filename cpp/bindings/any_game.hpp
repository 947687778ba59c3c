#pragma once

#include <memory>

#include "engine/any_batch.hpp"

namespace gridrush {

// The base of every game's Python class: all that the generic code needs is a way to make batches.
class AnyGame {
 public:
  AnyGame() = default;
  AnyGame(const AnyGame&) = delete;
  AnyGame& operator=(const AnyGame&) = delete;
  virtual ~AnyGame() = default;
  virtual std::unique_ptr<AnyBatch> make_batch(const BatchSettings& settings) const = 0;
};

}  // namespace gridrush
