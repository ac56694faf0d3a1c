#pragma once

#include <compare>
#include <string>

namespace tfreach {

// A provider of a workspace, and what the inputs say of its version.
struct UsedProvider {
  std::string source;      // `hashicorp/aws`; with its host unless that is Terraform's or OpenTofu's registry
  std::string version;     // as locked; empty without a lock file
  std::string constraint;  // those of all modules, joined by commas; empty if none has any

  bool operator==(const UsedProvider&) const = default;
};

// What a plan did on changing one argument of a resource type.
struct Observation {
  std::string type;
  std::string requirement;  // as of its Node
  std::string path;         // one that has a fact, or else a top-level one
  bool forces_replacement = false;

  auto operator<=>(const Observation&) const = default;  // NOLINT(modernize-use-nullptr): its implicit `<=> 0`
};

}  // namespace tfreach
