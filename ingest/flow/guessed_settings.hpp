#pragma once

#include <map>
#include <string>
#include <string_view>

#include "ingest/flow/evaluation.hpp"

namespace tfreach::ingest {

// What the built-in catalogue says of top-level attributes, by the letters of docs/catalogue.md; `?` where it is
// silent.
class Roles {
 public:
  char of(const Address& address, std::string_view attribute);
  bool may_be_argument(const Address& address, std::string_view attribute);

 private:
  std::map<std::string, std::map<std::string_view, char>> by_type_;
};

// Notes the settings of the attributes that flows read from instances without source.
void guess_settings(const Draft& draft, const Blocks& blocks, const Evaluated& evaluated, Settings& settings);

}  // namespace tfreach::ingest
