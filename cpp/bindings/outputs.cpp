#include "bindings/outputs.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

namespace gridrush {
namespace {

template <class T>
T read(const void* memory) {
  T value;
  std::memcpy(&value, memory, sizeof value);
  return value;
}

py::object number(Dtype dtype, const void* memory) {
  if (dtype == Dtype::boolean) return py::bool_(read<uint8_t>(memory) != 0);
  if (dtype == Dtype::int64) return checked(PyLong_FromLongLong(read<int64_t>(memory)));
  return checked(PyFloat_FromDouble(read<double>(memory)));
}

py::object interned(const std::string& text) {
  return checked(PyUnicode_InternFromString(text.c_str()));
}

void set_item(py::handle dictionary, py::handle key, py::handle value) {
  if (PyDict_SetItem(dictionary.ptr(), key.ptr(), value.ptr()) != 0) throw py::error_already_set();
}

}  // namespace

py::dtype numpy_type(Dtype dtype) {
  constexpr std::array kNames = {"bool",  "int8",    "uint8",   "int32",
                                 "int64", "float32", "float64", "uint8"};
  return py::dtype(kNames[static_cast<size_t>(dtype)]);
}

py::tuple strings(const char* text, size_t rows, size_t capacity) {
  py::tuple all(rows);
  for (size_t row = 0; row < rows; ++row, text += capacity) {
    const auto* end = static_cast<const char*>(std::memchr(text, 0, capacity));
    const auto length = end != nullptr ? end - text : static_cast<Py_ssize_t>(capacity);
    py::object string = checked(PyUnicode_New(length, 127));
    std::memcpy(PyUnicode_1BYTE_DATA(string.ptr()), text, static_cast<size_t>(length));
    PyTuple_SET_ITEM(all.ptr(), row, string.release().ptr());
  }
  return all;
}

Outputs::Outputs(Fields fields, Form form)
    : fields_(std::move(fields)), form_(std::move(form)), recyclers_(fields_.size()) {
  for (const Py_intptr_t extent : form_.leading) rows_ *= static_cast<size_t>(extent);
  for (size_t slot = 0; slot < fields_.size(); ++slot) {
    const Field& field = fields_[slot];
    Shape shape = form_.leading;
    shape.insert(shape.end(), field.shape.begin(), field.shape.end());
    if (!shape.empty()) {
      recyclers_[slot].emplace(numpy_type(field.dtype), std::move(shape), form_.share);
    }
    insert(root_, field.name, slot);
  }
  prepare(root_);
}

void Outputs::insert(Node& parent, std::string_view path, size_t slot) {
  if (path.empty()) {
    parent.slot = slot;
    return;
  }
  const std::string name(path.substr(0, path.find('/')));
  const py::object key = interned(name);
  auto child = std::ranges::find_if(parent.children, [&](auto& node) { return node.key.is(key); });
  if (child == parent.children.end()) {
    child = parent.children.insert(child, Node{key, interned("_" + name)});
  }
  insert(*child, path.substr(std::min(path.size(), name.size() + 1)), slot);
}

void Outputs::prepare(Node& node) {
  const bool is_tuple = !node.children.empty() && node.children[0].key.equal(py::str("0"));
  if (node.slot || is_tuple) return;
  node.blank = py::dict();
  for (Node& child : node.children) {
    prepare(child);
    set_item(node.blank, child.key, py::none());
    if (!form_.masks) continue;
    child.mask.emplace(py::dtype::of<bool>(), form_.leading, form_.share);
    set_item(node.blank, child.mask_key, py::none());
  }
}

const Arrays& Outputs::take() {
  for (size_t slot = 0; slot < fields_.size(); ++slot) {
    auto& recycler = recyclers_[slot];
    arrays_[slot] = recycler ? recycler->take() : &numbers_[slot];
  }
  return arrays_;
}

const Arrays& Outputs::take_cleared() {
  take();
  for (size_t slot = 0; slot < fields_.size(); ++slot) {
    std::memset(arrays_[slot], 0, rows_ * fields_[slot].bytes());
  }
  return arrays_;
}

Arrays Outputs::borrow(py::handle given, Loans& loans, const std::string& name) const {
  Arrays arrays{};
  borrow(root_, given, loans, name, arrays);
  return arrays;
}

void Outputs::borrow(const Node& node, py::handle given, Loans& loans, const std::string& name,
                     Arrays& arrays) const {
  if (node.slot) {
    const auto& like = recyclers_[*node.slot];
    if (!like || fields_[*node.slot].dtype == Dtype::text) {
      throw py::type_error(name + " cannot be used: text observations are new strings");
    }
    arrays[*node.slot] = loans.borrow(given, *like, name);
    return;
  }
  for (size_t index = 0; index < node.children.size(); ++index) {
    const py::object key = node.blank ? node.children[index].key : py::int_(index);
    const std::string part = name + "[" + py::repr(key).cast<std::string>() + "]";
    const bool has_part = node.blank ? py::hasattr(given, "keys") && given.contains(key)
                                     : py::len_hint(given) == node.children.size();
    if (!has_part) {
      throw py::value_error(py::str("{} is missing: {} must be a {} with an array for each part")
                                .format(part, name, node.blank ? "dictionary" : "tuple"));
    }
    borrow(node.children[index], py::object(given[key]), loans, part, arrays);
  }
}

py::object Outputs::build(Node& node, const uint8_t* rows) {
  if (node.slot) return value(*node.slot);
  if (!node.blank) {
    py::tuple items(node.children.size());
    for (size_t index = 0; index < node.children.size(); ++index) {
      PyTuple_SET_ITEM(items.ptr(), index, build(node.children[index], rows).release().ptr());
    }
    return items;
  }
  py::object items = checked(PyDict_Copy(node.blank.ptr()));
  for (Node& child : node.children) {
    set_item(items, child.key, child.slot ? value(*child.slot) : build(child, rows));
    if (!child.mask) continue;
    // Filled every time: PyTorch writes even to an array that is marked read-only.
    void* const mask = child.mask->take();
    rows != nullptr ? std::memcpy(mask, rows, rows_) : std::memset(mask, 1, rows_);
    set_item(items, child.mask_key, child.mask->array());
  }
  return items;
}

py::object Outputs::value(size_t slot) const {
  const auto& recycler = recyclers_[slot];
  const Field& field = fields_[slot];
  if (!recycler) return number(field.dtype, arrays_[slot]);
  if (field.dtype == Dtype::text && form_.leading.size() < 2) {
    py::tuple all = strings(static_cast<const char*>(arrays_[slot]), rows_, field.shape[0]);
    return form_.leading.empty() ? py::object(all[0]) : py::object(all);
  }
  if (!form_.split_agents) return recycler->array();
  py::tuple agents(field.shape[0]);
  for (Py_ssize_t agent = 0; agent < PyTuple_GET_SIZE(agents.ptr()); ++agent) {
    py::object row = checked(PySequence_GetItem(recycler->array().ptr(), agent));
    PyTuple_SET_ITEM(agents.ptr(), agent, row.release().ptr());
  }
  return agents;
}

void Outputs::release() {
  for (auto& recycler : recyclers_) {
    if (recycler) recycler->release();
  }
  release(root_);
}

void Outputs::release(Node& node) {
  if (node.mask) node.mask->release();
  for (Node& child : node.children) release(child);
}

}  // namespace gridrush
