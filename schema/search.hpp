#pragma once

#include <string>

#include "schema/enum_names.hpp"
#include "schema/flow.hpp"

namespace tfreach {

// How sure it is that a look-up fails without a term.
enum class SearchBasis {
  configured,  // the source or the plan shows the argument
  likely,      // only a state does, or the look-up takes the latest of several matches
  guessed,     // the object that it found has this value, and nothing says whether it was asked for
};
constexpr auto names_of(SearchBasis) { return name_list("configured", "likely", "guessed"); }

// One value that a look-up searches by. An object must satisfy each `argument` of a reader, by any of its values:
//
//   data "aws_vpc" "main" {              argument    attribute   value
//     cidr_block = "10.0.0.0/16"         cidr_block  cidr_block  10.0.0.0/16
//     filter {                           filter[0]   tags.Name   main
//       name   = "tag:Name"              filter[0]   tags.Name   core-*
//       values = ["main", "core-*"]
//     }
//   }
struct SearchTerm {
  FlowEnd reader;         // an instance, or the block where there is only source
  std::string object;     // the producer key of what it found; failing that, `any_of_type`
  std::string argument;   // of the data source
  std::string attribute;  // of the object, as far as the argument's name tells
  std::string value;      // `*` and `?` are wildcards; empty if it is not known or may be a secret
  SearchBasis basis = SearchBasis::configured;
};

inline std::string any_of_type(const std::string& type) { return "any " + type; }

}  // namespace tfreach
