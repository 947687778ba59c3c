// A game as pure functions over the caller's 32-bit arrays, which is the form that JAX needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "engine/any_kernel.hpp"

namespace gridrush {

class Functional {
 public:
  // What each call takes, and what it gives before the fields of the part that is asked for.
  enum class Call {
    reset,    // Two words of seed. The state.
    step,     // State, actions. The state, rewards and two flags, with a same-step reset.
    outcome,  // State, actions. Nothing: the part is that of the step's end, before any reset.
    read,     // State. Nothing.
    load,     // A snapshot record. The state.
    save,     // State. A snapshot record.
  };
  using Buffers = std::span<const std::span<std::byte>>;

  Functional(std::shared_ptr<const AnyKernel> kernel, uint32_t time_limit, uint64_t fingerprint);

  // A state is a packed row, which means nothing to another game or release.
  size_t state_words() const {
    return kernel_->traits().row_bytes / sizeof(uint32_t) + key_.size();
  }
  size_t record_words() const;

  // Each buffer has an entry for each of any number of rows. A new state may replace the old one.
  // Throws for a wrong size, a state that no call made, or an action that the game does not take.
  void run(Call call, std::optional<Part> part, Buffers inputs, Buffers outputs) const;

 private:
  class Cursor;
  struct Scratch;

  void bring_in(Call call, Scratch& scratch, size_t count, Cursor& inputs) const;
  void step(Call call, Scratch& scratch, size_t count, Cursor& inputs, Cursor& outputs) const;
  void write(Part part, Scratch& scratch, size_t count, Cursor& outputs) const;

  std::shared_ptr<const AnyKernel> kernel_;
  uint32_t time_limit_;
  uint64_t fingerprint_;
  Seal key_{};
};

}  // namespace gridrush
