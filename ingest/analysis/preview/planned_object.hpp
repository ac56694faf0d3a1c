#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ingest/analysis/preview/influences.hpp"
#include "ingest/analysis/preview/kept_values.hpp"
#include "ingest/language/symbol.hpp"
#include "schema/provider_facts.hpp"

namespace tfreach::ingest {

// The evaluated arguments of one instance, as an object without its nulls. A type of nested block is a tuple of such
// objects, with the dynamic ones written out.
struct Body {
  Value arguments = Value::object({});
  std::set<std::string> blocks;  // the schema paths of the nested blocks
};

// An attribute that the configuration does not set, and that gets another value all the same.
struct RenewedAttribute {
  std::string name;
  Trace unknown;
};

// One instance of a resource or a data source, as one tree has it.
struct PlannedObject {
  enum class Fate {
    same,
    updated,
    renewed,  // created or replaced; for a data source, read with other arguments
  };

  Address address;
  Body body;
  Fingerprint provider = 0;  // of its provider's configuration
  std::vector<std::string> ignored;
  std::span<const Fact> facts;  // of its type
  bool is_declared = true;      // false for what only the state has

  const Instance* stored = nullptr;
  const KeptValues* kept = nullptr;       // null if it is not stored
  const PlannedObject* before = nullptr;  // the same object in the base tree
  const PlannedObject* sample = nullptr;  // `before`, or else a stored one of its type: it shows what ids look like
  Fingerprint identity = 0;               // the symbols of its unknown attributes are made from this

  Fate fate = Fate::same;
  Certainty certainty = Certainty::certain;  // of its fate
  std::vector<PredictedChange> changes;
  std::vector<RenewedAttribute> side_effects;
  std::vector<std::pair<std::string, Value>> given;  // by path, what a data source gets from another workspace
  std::function<Trace(const std::string& attribute)> changed;  // the trace of a value that its fate changes
  Trace unknown;                                               // the trace of one that the plan leaves unknown
  Trace mark;                                                  // the trace of one that the provider marks sensitive
  Trace unmarking;       // the trace of a copy of an argument, which loses its sensitive mark
  std::string producer;  // of a reader of remote state, the workspace that it reads

  bool is_untyped() const { return address.type == "terraform_data"; }  // it holds any value as it is given
};

// What a reference to the instance gives: an opaque object, whose attributes are worked out as they are read. One is
// what the store keeps, or else what the configuration sets, or else a symbol. The object must outlive the value.
Value value_of(const PlannedObject& object, Symbols& symbols);
Value attribute_of(const PlannedObject& object, const AttributePath& path, Symbols& symbols);

PathStep step_of(const Value& key);
Value part_at(Value value, std::span<const PathStep> steps);  // an error where there is none
Value part_or_null(const Value& value, std::span<const PathStep> steps);

// The fact of the path, or of the nearest around it that has one. Null where the catalogue is silent.
const Fact* nearest_fact(std::span<const Fact> facts, std::string_view path);

// The names under which a provider's default tags are merged into a resource of this type: `tags` and `tags_all`.
struct DefaultTags {
  std::string_view in_provider;  // the path of the defaults
  std::string_view own;
  std::string_view merged;
};
std::optional<DefaultTags> default_tags_of(const PlannedObject& object);

}  // namespace tfreach::ingest
