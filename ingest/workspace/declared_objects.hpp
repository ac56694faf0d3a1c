#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "ingest/workspace/address_steps.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest::moves {

// What a configuration declares for sure, which is what Terraform checks `moved` blocks against. An instance is sure if
// its block has no `count` or `for_each`, or one that is written out: `count = 2` declares `[0]` and `[1]`, and
// `count = var.n` declares the block but no instance.
class DeclaredObjects {
 public:
  explicit DeclaredObjects(const Configuration& configuration);

  // Of an address as the module at `scope` writes it. If `whole`, the last step is a block with all its instances.
  bool has(const Steps& scope, const Steps& address, bool whole) const;

 private:
  std::map<Steps, const Declaration*> blocks_;  // the resources and module calls, by their addresses without keys
};

}  // namespace tfreach::ingest::moves
