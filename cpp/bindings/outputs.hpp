#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bindings/inputs.hpp"
#include "bindings/recycler.hpp"
#include "engine/fields.hpp"

namespace gridrush {

using Shape = std::vector<Py_intptr_t>;

py::dtype numpy_type(Dtype dtype);

// Rows of `capacity` bytes of text, as a tuple of strings.
py::tuple strings(const char* text, size_t rows, size_t capacity);

// Turns a game's fields into the Python objects that Gymnasium expects.
class Outputs {
 public:
  struct Form {
    // The axes before each field's own. With none, scalar fields become Python numbers. Text
    // becomes strings, unless there are several.
    Shape leading = {};
    bool share = false;
    bool masks = false;         // Put a `_key` beside each key, as a batch's info has.
    bool split_agents = false;  // Give a tuple with one array per agent.
  };

  Outputs(Fields fields, Form form);

  const Shape& leading() const { return form_.leading; }

  // Chooses the arrays of the next result. They hold old values.
  const Arrays& take();
  // The same, with zeros in them.
  const Arrays& take_cleared();
  // The caller's arrays instead, in the structure that `build` gives.
  Arrays borrow(py::handle given, Loans& loans, const std::string& name) const;

  // `rows` marks those that an info describes. Null stands for all.
  py::object build(const uint8_t* rows = nullptr) { return build(root_, rows); }
  py::object value(size_t slot) const;

  void release();

 private:
  struct Node {
    py::object key;
    py::object mask_key;
    std::optional<size_t> slot = {};
    std::vector<Node> children = {};
    std::optional<Recycler> mask = {};
    // For a dictionary: its keys. Copying it is the fastest way to a new one.
    py::object blank = {};
  };

  void insert(Node& parent, std::string_view path, size_t slot);
  void prepare(Node& node);
  py::object build(Node& node, const uint8_t* rows);
  void borrow(const Node& node, py::handle given, Loans& loans, const std::string& name,
              Arrays& arrays) const;
  static void release(Node& node);

  Fields fields_;
  Form form_;
  size_t rows_ = 1;
  std::vector<std::optional<Recycler>> recyclers_;  // None for a field that becomes a number.
  std::array<uint64_t, kMaxFields> numbers_{};
  Arrays arrays_{};
  Node root_;
};

}  // namespace gridrush
