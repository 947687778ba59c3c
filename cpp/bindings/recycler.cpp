#include "bindings/recycler.hpp"

#include <utility>

namespace gridrush {

Recycler::Recycler(py::dtype dtype, std::vector<Py_intptr_t> shape, bool share)
    : dtype_(std::move(dtype)), shape_(std::move(shape)), share_(share) {
  // Two arrays are enough for a plain loop, and more large ones would sit idle.
  constexpr double kLarge = 128 << 20;
  auto bytes = static_cast<double>(dtype_.itemsize());
  for (const Py_intptr_t extent : shape_) bytes *= static_cast<double>(extent);
  if (bytes > kLarge) capacity_ = 2;
}

void* Recycler::create() {
  const auto& numpy = py::detail::npy_api::get();
  arrays_[current_] = checked(numpy.PyArray_NewFromDescr_(
      numpy.PyArray_Type_, dtype_.inc_ref().ptr(), static_cast<int>(shape_.size()), shape_.data(),
      nullptr, nullptr, 0, nullptr));
  const auto* array = py::detail::array_proxy(arrays_[current_].ptr());
  flags_ = array->flags;
  return array->data;
}

}  // namespace gridrush
