#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/language/hcl/syntax.hpp"
#include "ingest/language/json.hpp"
#include "ingest/workspace/source_file.hpp"
#include "schema/attribute_path.hpp"
#include "schema/snapshot.hpp"

// What a configuration declares. The source and a plan's `configuration` are both read into this one shape, so that a
// module can come from either.
namespace tfreach::ingest {

inline constexpr std::size_t kMaxModuleDepth = 64;

// A traversal that names another object of the same module.
struct Reference {
  Address subject;  // relative, with its key if a literal one is written
  // The literal steps after the subject. For a module call the first is the output, and none means all outputs.
  AttributePath rest;
  std::string text;      // as written
  std::string argument;  // where it stands, if the source tells more than the argument's name: `tags.VpcId`
  int line = 0;
};

// An argument as the source has it. It points into Module::files.
struct ArgumentSyntax {
  const SourceFile* file = nullptr;
  const hcl::Expr* expr = nullptr;          // null if the argument comes from a plan
  const hcl::Body* nested_block = nullptr;  // that it stands in, if any
  bool holds_values = true;                 // and not only addresses or keywords, as `depends_on` does

  std::string_view text() const {
    return std::string_view(file->text).substr(expr->range.begin, expr->range.end - expr->range.begin);
  }
};

// A plan has no text of an expression. It gives its references, or its value, or (for `uuid()`) neither.
struct PlanTerm {
  std::string_view reference;
  std::optional<Json> constant;
};

// One expression of a block. Those in nested blocks have dotted names, without `dynamic` and `content`:
// `ingress.cidr_blocks`. The value of a local or an output is `value`; that of a variable is `default`.
struct BlockArgument {
  std::string name;
  LabelKind kind = LabelKind::reference;  // of the edges that its references give
  std::vector<Reference> references;
  ArgumentSyntax syntax;
  std::vector<PlanTerm> terms;  // from a plan, for all the nested blocks of one name
  Place place;
  Json constant;                 // from a plan: its `constant_value`
  bool uses_each_value = false;  // `each.value`, or a part of it
  bool uses_key = false;         // `each.key` or `count.index`
  // For an argument of an `import` block: the module in which that stands, as a position in Configuration::modules.
  std::optional<std::size_t> import_module;
};

struct ConditionBlock {
  ConditionKind kind = ConditionKind::precondition;
  hcl::ExprPtr condition;
  hcl::ExprPtr error_message;
  const SourceFile* file = nullptr;
  Place place;
};

// An `action_trigger` block.
struct ActionTrigger {
  std::vector<std::string> events;  // such as `after_update`
  std::vector<Address> actions;     // relative, without keys
  hcl::ExprPtr condition;           // null for none
};

// An `import` block, which is kept with the declaration that its `to` names.
struct ImportBlock {
  std::size_t module = 0;  // in which it stands, as a position in Configuration::modules
  hcl::ExprPtr for_each;
  hcl::ExprPtr id;                 // or `identity`
  std::vector<hcl::ExprPtr> keys;  // in `to`, from the outside in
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
  hcl::ExprPtr computed_prevent_destroy;  // where it is no constant, as OpenTofu allows
  std::vector<ActionTrigger> action_triggers;
  std::vector<ConditionBlock> conditions;
};

struct Declaration {
  Address address;  // relative to its module
  Place place;
  std::vector<BlockArgument> arguments;  // meta-arguments, lifecycle and conditions too
  bool sensitive = false;                // a variable or an output that is declared sensitive or ephemeral
  std::string check;                     // for a data source inside a `check` block, that block's name
  // For a resource, the absolute address of its provider configuration's node, with inheritance resolved.
  std::optional<Address> provider;
  std::shared_ptr<const BlockSource> source;  // null when it comes from a plan
  std::vector<ImportBlock> imports;           // those that name it in `to`
  std::optional<ModuleSource> module_source;  // of a module call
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
  // As parsed, and shared by all the calls of one directory. Null if the module comes from a plan.
  std::shared_ptr<const std::vector<SourceFile>> files;
  std::string directory;  // `path.module`; empty if the module comes from a plan
};

// The syntax of a module that was not used as a part of the configuration.
struct ParsedModule {
  ModulePath path;
  std::shared_ptr<const std::vector<SourceFile>> files;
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
