#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "bindings/recycler.hpp"
#include "engine/fields.hpp"

namespace gridrush {

// Turns a game's observation or info fields into the Python objects that Gymnasium expects.
class Outputs {
 public:
  struct Form {
    // The axes before each field's own. With none, scalar fields become Python numbers.
    std::vector<Py_intptr_t> leading = {};
    bool share = false;
    bool is_info = false;
    bool split_agents = false;  // Give a tuple with one array per agent.
  };

  // Which rows an info describes. A batch's info has a mask beside each key.
  struct Presence {
    py::handle rows;          // Null for all rows.
    py::handle stepped_rows;  // For the fields that a reset lacks. Null for the same as `rows`.
    bool any_stepped = true;
  };

  Outputs(std::vector<Field> fields, Form form);

  // Chooses the arrays of the next result. They hold old values.
  const Arrays& take();
  // The same for an info that describes only the masked rows and is zero elsewhere.
  const Arrays& take_for(const uint8_t* mask);

  py::object build() const { return build(root_, {}); }
  py::object build(const Presence& presence) const { return build(root_, presence); }

 private:
  struct Node {
    py::object key;
    py::object mask_key;
    std::optional<size_t> field;
    std::vector<Node> children;
    // For a dictionary: its keys, with the values that never change. Copying it is the fastest
    // way to a new one.
    py::object blank;
  };

  void insert(Node& parent, std::string_view path, size_t field);
  void prepare(Node& node);
  bool is_constant(const Node& node) const { return node.field && fields_[*node.field].constant; }
  py::object build(const Node& node, const Presence& presence) const;
  py::object build_dictionary(const Node& node, const Presence& presence) const;
  py::object value(size_t field) const;
  py::object strings(size_t field) const;

  std::vector<Field> fields_;
  Form form_;
  size_t rows_ = 1;
  std::vector<std::optional<Recycler>> recyclers_;  // None for a field that becomes a number.
  std::array<uint64_t, kMaxFields> numbers_{};
  Arrays arrays_{};
  py::object all_rows_;
  Node root_;
};

}  // namespace gridrush
