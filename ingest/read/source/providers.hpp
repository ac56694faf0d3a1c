#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "ingest/read/source/module_tree.hpp"

namespace tfreach::ingest {

// Which provider configuration each block uses, through `providers` maps and inheritance.
class ProviderResolver {
 public:
  explicit ProviderResolver(const ModuleTree& tree);

  // The absolute address of the configuration. At the root it may be one that no block declares.
  Address provider_of(const Definition& resource, std::size_t module) const;

  // Whether the caller passes this configuration in, so that a `provider` block for it is only a placeholder.
  bool is_passed(const Address& provider, std::size_t module) const { return passed_[module].contains(provider); }

 private:
  const ModuleTree& tree_;
  std::vector<std::map<Address, Address>> passed_;  // for each module, its own name to its caller's
};

}  // namespace tfreach::ingest
