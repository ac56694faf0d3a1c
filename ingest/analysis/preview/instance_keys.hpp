#pragma once

#include <map>
#include <vector>

#include "ingest/analysis/flow/expansion.hpp"
#include "ingest/analysis/preview/checked_evaluation.hpp"
#include "ingest/analysis/preview/existing_objects.hpp"

namespace tfreach::ingest {

// The instances of one block or module call, in one instance of its module.
struct BlockInstances {
  Repetition repetition = Repetition::single;
  Value value;  // of `count`, `for_each` or `enabled`
  std::vector<std::pair<InstanceKey, std::vector<Binding>>> all;
  bool are_known = true;  // otherwise these are the keys that the state has
};

// Works out the keys of blocks in one tree. Where `count` or `for_each` is a symbol, the state tells what it came to in
// the base tree, and the edited tree has those keys wherever it has the same symbol.
class InstanceKeys {
 public:
  InstanceKeys(CheckedEvaluation& checked, const PlacedObjects& existing, const InstanceKeys* base)
      : checked_(checked), existing_(existing), base_(base) {}

  // The site's address has the keys of the module calls around it.
  BlockInstances of(const Site& site, Scope& scope);

  // Why a block that has been expanded has the keys that it has. Null if it has not been.
  const ChangeSource* source_of(const Address& block) const;
  // Whether this module call has been expanded, and surely has no instance with the key.
  bool lacks(const Address& block, const InstanceKey& key) const;

 private:
  void check(const Expansion& expansion, const Value& value, const hcl::Expr& expr, const Site& site);
  std::vector<InstanceKey> keys_of_symbol(const Site& site, const BlockInstances& instances);

  CheckedEvaluation& checked_;
  const PlacedObjects& existing_;
  const InstanceKeys* base_;
  std::map<Fingerprint, std::vector<InstanceKey>> of_symbols_;
  std::map<Address, ChangeSource> sources_;
  std::map<Address, std::set<InstanceKey>> of_calls_;  // the keys of module calls, where they are known
};

}  // namespace tfreach::ingest
