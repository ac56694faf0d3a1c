#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "schema/attribute_path.hpp"

namespace tfreach {

// A JSON value that owns its parts, and can be put together path by path. Whoever makes one limits its depth, so code
// that walks it may recurse.
struct ValueTree {
  enum class Kind { null, literal, string, list, object };  // a literal is a number or a boolean

  Kind kind = Kind::null;
  std::string text;              // of a literal or a string
  std::string key;               // its name in the object that holds it
  std::vector<ValueTree> parts;  // the items, or the members in the order of their keys
  bool is_opaque = false;        // no path may lead inside it

  // Null if the text is not JSON.
  static ValueTree parse(std::string_view json);

  bool is_collection() const { return kind == Kind::list || kind == Kind::object; }
  bool is_empty() const { return text.empty() && parts.empty(); }

  const ValueTree* member(std::string_view name) const;  // null where there is none

  // The part at that path, which is added if it is missing.
  ValueTree& reach(const AttributePath& path);
};

enum class EmptyMembers { written, left_out };

std::string to_json(const ValueTree& value, EmptyMembers empty_members);

}  // namespace tfreach
