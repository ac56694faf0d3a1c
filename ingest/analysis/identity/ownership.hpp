#pragma once

#include <string_view>

#include "ingest/language/json.hpp"
#include "schema/address.hpp"
#include "schema/identifier.hpp"
#include "schema/instance.hpp"

namespace tfreach::ingest {

// Says whose an identifier among one object's values is. A subnet's `id` and `arn` are its own, its `vpc_id` is held,
// and its `cidr_block` is a plain value. Links lead from those who hold an identifier to the one who owns it.
class Ownership {
 public:
  // Where a value stands: `metadata[0].name` is {"metadata", "name", 2, true}.
  struct Position {
    std::string_view root;  // the first name on its path
    std::string_view name;  // the last
    int depth = 0;          // the number of names
    bool in_list = false;
  };

  Ownership(const Address& address, const Json& values);

  // Never `tag`.
  AttributeRole role_of(std::string_view value, Shape shape, const Position& position) const;

 private:
  bool describes_object(std::string_view value, Shape shape, const Position& position) const;

  const Address* address_;
  std::string_view id_;
  bool borrows_id_;
};

}  // namespace tfreach::ingest
