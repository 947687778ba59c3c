#pragma once

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <memory>
#include <utility>

#include "bindings/module.hpp"
#include "engine/kernel.hpp"
#include "engine/model.hpp"

namespace gridrush {

// The caller adds the constructor, and whatever else the game offers.
template <Game G>
auto bind_game(py::module_& module, const char* name) {
  return py::class_<Kernel<G>, AnyKernel, std::shared_ptr<Kernel<G>>>(module, name);
}

// Gives a vector's memory to a NumPy array.
template <class T>
py::array_t<T> to_numpy(std::vector<T>&& values) {
  auto owned = std::make_unique<std::vector<T>>(std::move(values));
  const py::capsule owner(owned.get(),
                          [](void* dying) { delete static_cast<std::vector<T>*>(dying); });
  const std::vector<T>& kept = *owned.release();
  return py::array_t<T>(static_cast<py::ssize_t>(kept.size()), kept.data(), owner);
}

template <Game G>
py::tuple model_arrays(const Kernel<G>& game) {
  Model model = game->model();
  return py::make_tuple(to_numpy(std::move(model.offsets)), to_numpy(std::move(model.next_states)),
                        to_numpy(std::move(model.probabilities)),
                        to_numpy(std::move(model.rewards)), to_numpy(std::move(model.terminal)),
                        to_numpy(std::move(model.start)));
}

}  // namespace gridrush
