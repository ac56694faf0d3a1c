#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ingest/language/hcl/syntax.hpp"
#include "ingest/language/json.hpp"
#include "schema/attribute_path.hpp"
#include "schema/snapshot.hpp"

// What a configuration declares. The source and a plan's `configuration` are both read into this one shape, so that a
// module can come from either.
namespace tfreach::ingest {

inline constexpr std::size_t kMaxModuleDepth = 64;

// A traversal that names another object of the same module.
struct Reference {
  Address subject;  // relative, with its key if a literal one is written
  AttributePath
      rest;          // the literal steps after it; for a module call the first is the output, and none means all of it
  std::string text;  // as written
  std::string argument;  // where it stands, if the source tells more than the argument's name: `tags.VpcId`
  int line = 0;
};

// One expression of a block. Those in nested blocks have dotted names, without `dynamic` and `content`:
// `ingress.cidr_blocks`. The value of a local or an output is `value`; that of a variable is `default`.
struct BlockArgument {
  std::string name;
  LabelKind kind = LabelKind::reference;  // of the edges that its references give
  std::vector<Reference> references;
  std::string expression;  // text that is safe to store
  Place place;
  Json constant;                 // from a plan: its `constant_value`
  bool uses_each_value = false;  // `each.value`, or a part of it
  bool uses_key = false;         // `each.key` or `count.index`
  bool in_root_module = false;   // it is an `import` block's, so its references are to the root module
};

struct ConditionBlock {
  std::string kind;  // precondition, postcondition, validation or assert
  hcl::ExprPtr condition;
  hcl::ExprPtr error_message;
  std::string condition_text;  // both safe to store
  std::string error_message_text;
  Place place;
};

// What only the source tells about a block, with overrides applied.
struct BlockSource {
  hcl::Body body;  // a resource's or provider's own arguments and blocks, or a call's inputs: no meta-arguments
  hcl::ExprPtr count;
  hcl::ExprPtr for_each;
  hcl::ExprPtr enabled;  // OpenTofu's lifecycle.enabled
  hcl::ExprPtr value;    // a local's or an output's value, or a variable's default
  hcl::ExprPtr type;     // a variable's type constraint
  bool nullable = true;

  std::vector<hcl::ExprPtr> replace_triggered_by;
  std::vector<AttributePath> ignore_changes;  // `all` is one empty path
  bool create_before_destroy = false;
  bool prevent_destroy = false;
  std::vector<ConditionBlock> conditions;
};

struct Declaration {
  Address address;  // relative to its module
  Place place;
  std::vector<BlockArgument> arguments;  // meta-arguments, lifecycle and conditions too
  bool sensitive = false;
  std::string check;  // for a data source inside a `check` block, that block's name
  // For a resource, the absolute address of its provider configuration's node, with inheritance resolved.
  std::optional<Address> provider;
  std::shared_ptr<const BlockSource> source;  // null when it comes from a plan
};

// A `moved`, `import` or `removed` block. Addresses are relative to its module.
struct Refactoring {
  enum class Kind { moved, import, removed };
  Kind kind = Kind::moved;
  std::optional<Address> from;  // moved, removed
  std::optional<Address> to;    // moved, import (without the keys that are computed)
  bool destroy = true;          // removed
  Place place;
};

struct Module {
  ModulePath path;  // without keys
  Origin origin = Origin::plan;
  std::vector<Declaration> declarations;
  std::vector<Refactoring> refactorings;
  // By the call's name, as positions in Configuration::modules. A call whose module no input describes has none.
  std::map<std::string, std::size_t, std::less<>> children;
};

// The `backend` or `cloud` block. Its settings may hold credentials.
struct Backend {
  std::string type;                             // `cloud` for a cloud block
  std::map<std::string, std::string> settings;  // the literal ones; nested as `workspaces.name`
};

// The setting that holds the Terraform workspace, where that is known.
inline constexpr const char* kWorkspaceSetting = "terraform.workspace";

struct Configuration {
  std::vector<Module> modules;  // the root first and parents before their children; empty if there is none
  std::optional<Backend> backend;
};

}  // namespace tfreach::ingest
