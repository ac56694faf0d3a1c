#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "ingest/analysis/flow/expansion.hpp"
#include "ingest/analysis/flow/passed_values.hpp"
#include "ingest/analysis/graph/declared_graph.hpp"

namespace tfreach::ingest {

// Evaluation may take this many steps, and this many more for each instance.
inline constexpr std::size_t kEvaluationSteps = 5'000'000;
inline constexpr std::size_t kEvaluationStepsPerInstance = 1'000;

Typing typing_of(const Address& resource);

// The instances of a workspace's modules, each with the values that its expressions can name. The caller goes through
// the blocks, dependencies first, and defines each in every scope of its module. Any of that may throw TooMuchWork.
class ModuleScopes {
 public:
  // What becomes of a module call whose keys cannot be evaluated, and of which no instance is recorded.
  enum class UnknownCall { has_no_instance, has_one_without_key };

  // The workspace must have source.
  ModuleScopes(const Workspace& workspace, const DeclaredGraph& graph, TraceArena& traces, UnknownCall unknown_call);
  ModuleScopes(const ModuleScopes&) = delete;

  EvaluationContext& context() { return context_; }

  // `module` is a position in Configuration::modules.
  std::span<Scope* const> of_module(std::size_t module) const { return scopes_[module]; }
  std::span<Scope* const> around(NodeId block) const { return of_module(workspace_.blocks[block].module); }

  // Whether the source does not give this module instance, or one around it.
  bool is_stray(const Scope& scope) const { return strays_.contains(&scope); }

  // The block's `count`, `for_each` or `enabled`. A block without source counts as having none.
  Expansion expansion_of(NodeId block, Scope& scope);

  // Adds a scope for each instance of the call that the source gives or that is recorded.
  void expand_call(NodeId call, Scope& scope, const Expansion& expansion);

  // `passed` are the parts of a root variable that come from other workspaces.
  const Value& define_variable(NodeId variable, Scope& scope, std::span<const PassedPart> passed = {});
  void define_local(NodeId local, Scope& scope);
  // Nothing if the source gives it no value.
  std::optional<Value> define_output(NodeId output, Scope& scope);

  // Defines a resource or a data source by its recorded instances, with an opaque value for each `unrecorded` key.
  // A plan does not record the types in a `terraform_data`. They are taken from its arguments if `typed_by` is given.
  void define_instances(NodeId block, Scope& scope, const std::vector<InstanceKey>& unrecorded = {},
                        const Expansion* typed_by = nullptr);

  Value value_of(InstanceId instance, const Value& configured = {});

 private:
  std::optional<Value> given_value(const std::string& variable, Scope& scope);
  Value converted(const Value& value, const hcl::Expr& type, Evaluator& constants);

  const Workspace& workspace_;
  const DeclaredGraph& graph_;
  TraceArena& traces_;
  UnknownCall unknown_call_;
  bool has_actions_;
  EvaluationContext context_;
  Scope root_;
  std::vector<std::vector<Scope*>> scopes_;  // by module
  std::set<const Scope*> strays_;
  std::unordered_map<const Scope*, const Declaration*> calls_;
  std::unordered_map<std::string, std::set<InstanceKey>> recorded_keys_;  // by the caller's path and the call's name
  // By collection and type: the collection, which keeps its identity from being reused, and the result.
  std::map<std::pair<const void*, const hcl::Expr*>, std::pair<Value, Value>> conversions_;
};

}  // namespace tfreach::ingest
