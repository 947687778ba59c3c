// XLA's way into `Functional`. A compiled program names its game by a number.
#pragma once

#include <cstdint>
#include <memory>

#include "engine/functional.hpp"

namespace gridrush::xla_ffi {

// The number stands for the game for as long as somebody else keeps the game alive.
int64_t enrol(const std::shared_ptr<const Functional>& game);

// The function to register with JAX, or null in a build without jaxlib's headers.
void* handler();

}  // namespace gridrush::xla_ffi
