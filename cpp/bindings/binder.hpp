#pragma once

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <memory>
#include <utility>

#include "bindings/any_game.hpp"
#include "bindings/module.hpp"
#include "engine/batch.hpp"
#include "engine/model.hpp"

namespace gridrush {

template <Game G>
class BoundGame final : public AnyGame {
 public:
  template <class... Arguments>
  explicit BoundGame(Arguments&&... arguments)
      : game_(std::make_shared<const G>(std::forward<Arguments>(arguments)...)) {}

  const G* operator->() const { return game_.get(); }

  std::unique_ptr<AnyBatch> make_batch(const BatchSettings& settings) const override {
    return std::make_unique<Batch<G>>(game_, settings);
  }

 private:
  std::shared_ptr<const G> game_;
};

// The caller adds the constructor, and whatever else the game offers.
template <Game G>
auto bind_game(py::module_& module, const char* name) {
  return py::class_<BoundGame<G>, AnyGame>(module, name);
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
py::tuple model_arrays(const BoundGame<G>& game) {
  Model model = game->model();
  return py::make_tuple(to_numpy(std::move(model.offsets)), to_numpy(std::move(model.next_states)),
                        to_numpy(std::move(model.probabilities)),
                        to_numpy(std::move(model.rewards)), to_numpy(std::move(model.terminal)),
                        to_numpy(std::move(model.start)));
}

}  // namespace gridrush
