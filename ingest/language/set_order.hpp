#pragma once

#include <string>

#include "ingest/language/value.hpp"

namespace tfreach::ingest {

// Where a concrete value stands in a set. Strings, numbers and booleans ascend, and null comes last. Anything else is
// ordered by the text that Terraform hashes, in which numbers are digits: `{n = 10}` comes before `{n = 9}`.
class SetRank {
 public:
  explicit SetRank(Value value);

  const Value& value() const { return value_; }
  bool operator<(const SetRank& other) const;

 private:
  Value value_;
  std::string hashed_;  // of a collection
};

}  // namespace tfreach::ingest
