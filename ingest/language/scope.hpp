#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "ingest/language/hcl/syntax.hpp"
#include "ingest/language/value.hpp"
#include "schema/address.hpp"

namespace tfreach::ingest {

// A name that `count`, `for_each`, a `for` or a dynamic block binds.
struct Binding {
  std::string_view name;
  Value value;
};

enum class Repetition { single, enabled, count, for_each };

// What a reference to a block gives, from the values of its instances.
Value collect_instances(Repetition repetition, const std::vector<std::pair<InstanceKey, Value>>& instances);

class Extension;
struct Scope;

// The instances of one module call.
struct CallInstances {
  Repetition repetition = Repetition::single;
  std::map<InstanceKey, std::unique_ptr<Scope>> instances;
  Trace unlisted;              // set where there may be more instances or outputs than we know of
  std::optional<Value> whole;  // once something has read all of it
};

// One instance of a module: what its expressions can name, as far as it has been evaluated.
struct Scope {
  ModulePath path;
  Scope* caller = nullptr;
  std::vector<Binding> repetition;                // `count` or `each`, as the caller's arguments see it
  std::unordered_map<std::string, Value> values;  // by relative address
  std::map<std::string, Value, std::less<>> outputs;
  std::map<std::string, CallInstances, std::less<>> calls;
  // What is the same for every instance and element, so that 10,000 readers evaluate a splat once.
  std::unordered_map<const hcl::Expr*, Value> invariants;
  std::string_view directory;      // `path.module`; empty if it is not known
  Extension* extension = nullptr;  // null for Terraform
};

// `module.NAME` as a whole. All its outputs must have been evaluated.
const Value& whole_module(CallInstances& call);

}  // namespace tfreach::ingest
