#pragma once

#include <string>
#include <string_view>

#include "schema/enum_names.hpp"

namespace tfreach {

// What a plan does to an instance. Terraform adds actions from time to time, and one that this release has never seen
// is still stored and shown. So this is a class that keeps the word, and not a bare enum.
class Action {
 public:
  // `none` is for an instance that no plan lists, and `replace` for either order of a replacement.
  enum Kind { none, no_op, create, read, update, replace, destroy, forget, open, other };
  friend constexpr auto names_of(Kind) {
    return name_list("", "no-op", "create", "read", "update", "replace", "delete", "forget", "open", "other");
  }

  Action(Kind kind = none) : kind_(kind) {}
  explicit Action(std::string_view word) : kind_(parse_enum<Kind>(word).value_or(other)) {
    if (kind_ == other) other_ = word;
  }

  Kind kind() const { return kind_; }
  std::string_view word() const { return kind_ == other ? std::string_view(other_) : enum_name(kind_); }
  bool is_pending() const { return kind_ != none && kind_ != no_op; }
  bool operator==(const Action&) const = default;

 private:
  Kind kind_;
  std::string other_;
};

}  // namespace tfreach
