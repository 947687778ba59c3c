#include "bindings/outputs.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

namespace gridrush {
namespace {

py::dtype numpy_type(Dtype dtype) {
  constexpr std::array kNames = {"bool",  "int8",    "uint8",   "int32",
                                 "int64", "float32", "float64", "uint8"};
  return py::dtype(kNames[static_cast<size_t>(dtype)]);
}

template <class T>
T read(const void* memory) {
  T value;
  std::memcpy(&value, memory, sizeof value);
  return value;
}

// Scalar fields have the types that NumPy gives to Python's bool, int and float.
py::object number(Dtype dtype, const void* memory) {
  if (dtype == Dtype::boolean) return py::bool_(read<uint8_t>(memory) != 0);
  if (dtype == Dtype::int64) return checked(PyLong_FromLongLong(read<int64_t>(memory)));
  return checked(PyFloat_FromDouble(read<double>(memory)));
}

py::object interned(const std::string& text) {
  return checked(PyUnicode_InternFromString(text.c_str()));
}

py::object read_only_array(Py_intptr_t rows, const py::object& value) {
  py::object array = py::module_::import("numpy").attr("full")(rows, value);
  array.attr("flags").attr("writeable") = false;
  return array;
}

void set_item(py::handle dictionary, py::handle key, py::handle value) {
  if (PyDict_SetItem(dictionary.ptr(), key.ptr(), value.ptr()) != 0) throw py::error_already_set();
}

}  // namespace

Outputs::Outputs(std::vector<Field> fields, Form form)
    : fields_(std::move(fields)), form_(std::move(form)), recyclers_(fields_.size()) {
  for (const Py_intptr_t extent : form_.leading) rows_ *= static_cast<size_t>(extent);
  if (form_.is_info && !form_.leading.empty()) {
    all_rows_ = read_only_array(form_.leading[0], py::bool_(true));
  }
  for (size_t index = 0; index < fields_.size(); ++index) {
    const Field& field = fields_[index];
    std::vector<Py_intptr_t> shape = form_.leading;
    shape.insert(shape.end(), field.shape.begin(), field.shape.end());
    if (!shape.empty()) {
      recyclers_[index].emplace(numpy_type(field.dtype), std::move(shape), form_.share);
    } else if (field.dtype != Dtype::boolean && field.dtype != Dtype::int64 &&
               field.dtype != Dtype::float64) {
      throw std::invalid_argument("a scalar field must be boolean, int64 or float64");
    }
    insert(root_, field.name, index);
  }
  prepare(root_);
}

void Outputs::insert(Node& parent, std::string_view path, size_t field) {
  if (path.empty()) {
    parent.field = field;
    return;
  }
  const std::string name(path.substr(0, path.find('/')));
  const py::object key = interned(name);
  auto child = std::ranges::find_if(parent.children, [&](auto& node) { return node.key.is(key); });
  if (child == parent.children.end()) {
    child = parent.children.insert(child, Node{key, interned("_" + name), {}, {}, {}});
  }
  insert(*child, path.substr(std::min(path.size(), name.size() + 1)), field);
}

void Outputs::prepare(Node& node) {
  const bool is_tuple = !node.children.empty() && node.children[0].key.equal(py::str("0"));
  if (node.field || is_tuple) return;
  node.blank = py::dict();
  for (Node& child : node.children) {
    prepare(child);
    py::object value = py::none();
    if (const auto constant = child.field ? fields_[*child.field].constant : std::nullopt) {
      value = py::float_(*constant);
      if (all_rows_) value = read_only_array(form_.leading[0], value);
    }
    set_item(node.blank, child.key, value);
    if (all_rows_) set_item(node.blank, child.mask_key, all_rows_);
  }
}

const Arrays& Outputs::take() {
  for (size_t index = 0; index < fields_.size(); ++index) {
    if (fields_[index].constant) continue;
    auto& recycler = recyclers_[index];
    arrays_[index] = recycler ? recycler->take() : &numbers_[index];
  }
  return arrays_;
}

const Arrays& Outputs::take_for(const uint8_t* mask) {
  for (size_t index = 0; index < fields_.size(); ++index) {
    const Field& field = fields_[index];
    auto& recycler = recyclers_[index];
    if (!recycler) continue;
    arrays_[index] = recycler->take();
    if (const auto constant = field.constant) {
      std::transform(mask, mask + rows_, static_cast<double*>(arrays_[index]),
                     [value = *constant](uint8_t present) { return present != 0 ? value : 0; });
    } else {
      std::memset(arrays_[index], 0, rows_ * field.bytes());
    }
  }
  return arrays_;
}

py::object Outputs::build(const Node& node, const Presence& presence) const {
  if (node.field) return value(*node.field);
  if (node.blank) return build_dictionary(node, presence);
  py::tuple items(node.children.size());
  for (size_t index = 0; index < node.children.size(); ++index) {
    PyTuple_SET_ITEM(items.ptr(), index, build(node.children[index], presence).release().ptr());
  }
  return items;
}

py::object Outputs::build_dictionary(const Node& node, const Presence& presence) const {
  py::object items = checked(PyDict_Copy(node.blank.ptr()));
  for (const Node& child : node.children) {
    const bool after_step = child.field && fields_[*child.field].after_step;
    if (after_step && !presence.any_stepped) {
      PyDict_DelItem(items.ptr(), child.key.ptr());
      if (all_rows_) PyDict_DelItem(items.ptr(), child.mask_key.ptr());
      continue;
    }
    if (presence.rows || !is_constant(child)) set_item(items, child.key, build(child, presence));
    const auto mask = after_step && presence.stepped_rows ? presence.stepped_rows : presence.rows;
    if (mask) set_item(items, child.mask_key, mask);
  }
  return items;
}

py::object Outputs::value(size_t field) const {
  const auto& recycler = recyclers_[field];
  if (!recycler) return number(fields_[field].dtype, arrays_[field]);
  if (fields_[field].dtype == Dtype::text) return strings(field);
  if (!form_.split_agents) return recycler->array();
  py::tuple agents(fields_[field].shape[0]);
  for (Py_ssize_t agent = 0; agent < PyTuple_GET_SIZE(agents.ptr()); ++agent) {
    py::object row = checked(PySequence_GetItem(recycler->array().ptr(), agent));
    PyTuple_SET_ITEM(agents.ptr(), agent, row.release().ptr());
  }
  return agents;
}

// One string, a tuple for a batch, and an array of objects for a rollout.
py::object Outputs::strings(size_t field) const {
  const size_t capacity = fields_[field].bytes();
  const auto string = [&](size_t row) {
    const char* text = static_cast<const char*>(arrays_[field]) + row * capacity;
    const auto* end = static_cast<const char*>(std::memchr(text, 0, capacity));
    const auto length = end != nullptr ? end - text : static_cast<Py_ssize_t>(capacity);
    py::object result = checked(PyUnicode_New(length, 127));
    std::memcpy(PyUnicode_1BYTE_DATA(result.ptr()), text, static_cast<size_t>(length));
    return result;
  };
  if (form_.leading.empty()) return string(0);
  py::tuple all(rows_);
  for (size_t row = 0; row < rows_; ++row) {
    PyTuple_SET_ITEM(all.ptr(), row, string(row).release().ptr());
  }
  if (form_.leading.size() == 1) return all;
  const py::object array = py::module_::import("numpy").attr("array")(all, "object");
  return array.attr("reshape")(form_.leading[0], form_.leading[1]);
}

}  // namespace gridrush
