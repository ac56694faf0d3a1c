#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "schema/address.hpp"

namespace tfreach::ingest::moves {

// An address as steps named `module.db` or `aws_subnet.public`, so that modules and resources move by the same code.
using Steps = std::vector<ModuleStep>;

Steps steps_of(const ModulePath& path);
Steps steps_of(const Address& address);
std::string spell(const Steps& steps);
Steps slice(const Steps& steps, std::size_t begin, std::size_t end);
Steps joined(Steps head, const Steps& tail);
bool starts_with(const Steps& steps, const Steps& head);

// An address whose first `scope` steps stand for any instance, as does the last if `whole`: `module.m[*].t.a[*]`.
Steps pattern_of(Steps address, std::size_t scope, bool whole);

// A tree of patterns, which finds those that match an address or a module that contains it.
class PatternIndex {
 public:
  void add(const Steps& pattern, std::size_t position);
  // The positions with which those patterns were added, sorted. In the first `scope` steps, a pattern with any key
  // matches.
  std::vector<std::size_t> covering(const Steps& address, std::size_t scope = 0) const;

 private:
  struct Branch {
    std::map<std::string, std::map<InstanceKey, std::size_t>> children;
    std::vector<std::size_t> positions;
  };
  std::vector<Branch> branches_{1};
};

}  // namespace tfreach::ingest::moves
