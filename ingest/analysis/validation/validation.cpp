#include "ingest/analysis/validation/validation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "ingest/analysis/validation/checks.hpp"
#include "schema/requirement.hpp"

namespace tfreach::ingest::validation {
namespace {

// The releases whose blocks, arguments and functions the checks list.
constexpr std::string_view kKnownReleases = "< 1.16";
// One mistake, such as a deleted variable, can be a fault on thousands of lines.
constexpr std::size_t kMaxFailures = 100;

struct Findings {
  std::vector<Fault> faults;
  std::set<std::string> unknown_types;
};

// For a tree of which some file may not have been seen.
void doubt_undeclared(std::vector<Fault>& faults) {
  for (Fault& fault : faults) {
    if (fault.reason == FailureReason::undeclared_reference) fault.doubt = Doubt::fallback;
  }
}

bool is_about_generated_file(const Warning& warning) {
  return warning.code == "terragrunt-unknown" && warning.message.find("generate") != std::string::npos;
}

Findings check_tree(const ValidatedTree& validated, const ValidatedTree* base, const ProviderFacts& facts,
                    const std::string& terraform_version) {
  const std::set<Address> instances = validated.instances();
  Checked tree{validated.workspace, validated.graph, instances, {validated.workspace, facts, terraform_version}};
  if (!Requirement{"", kKnownReleases}.admits(terraform_version)) tree.of_new_syntax = Doubt::fallback;
  for (const Address& instance : instances) tree.blocks_with_instances.insert(without_keys(instance));
  std::set<const void*> directories;
  for (const Module& module : tree.workspace.configuration.modules) {
    if (module.files == nullptr) continue;
    if (directories.insert(module.files.get()).second) check_files(tree, module);
    check_providers(tree, module);
    for (const Declaration& block : module.declarations) {
      check_arguments(tree, module, block);
      check_references(tree, module, block);
    }
  }
  check_refactorings(tree);
  check_cycles(tree, base != nullptr ? &base->workspace : nullptr, base != nullptr ? &base->graph : nullptr);
  if (std::ranges::any_of(tree.workspace.warnings, is_about_generated_file)) doubt_undeclared(tree.faults);
  return {std::move(tree.faults), std::move(tree.unknown_types)};
}

// A fault is the same wherever the edit has moved it to. If the base tree lacks some declarations, it may lack more.
void drop_as_in_base(Findings& edited, const Findings& base) {
  std::set<std::pair<FailureReason, std::string_view>> known;
  for (const Fault& fault : base.faults) known.emplace(fault.reason, fault.detail);
  std::erase_if(edited.faults, [&](const Fault& fault) { return known.contains({fault.reason, fault.detail}); });
  std::erase_if(edited.unknown_types, [&](const std::string& type) { return base.unknown_types.contains(type); });
  if (std::ranges::count(base.faults, FailureReason::undeclared_reference, &Fault::reason) > 0)
    doubt_undeclared(edited.faults);
}

// Where the edit adds or takes away the block.
std::optional<Place> place_of_cause(const Address& block, const Workspace* base, const Workspace& edited) {
  const auto place_in = [&](const Workspace* tree) {
    const std::optional<NodeId> node = tree != nullptr ? tree->find_node(without_keys(block)) : std::nullopt;
    const Declaration* declaration = node ? tree->declaration(*node) : nullptr;
    return declaration != nullptr ? std::optional(declaration->place) : std::nullopt;
  };
  const std::optional<Place> before = place_in(base);
  const std::optional<Place> after = place_in(&edited);
  if (before && after) return std::nullopt;
  return before ? before : after;
}

}  // namespace
}  // namespace tfreach::ingest::validation

namespace tfreach::ingest {

Validation validate_edit(const ValidatedTree* base, const ValidatedTree& edited, const ProviderFacts& facts,
                         const std::string& terraform_version) {
  using validation::Fault;
  validation::Findings found = validation::check_tree(edited, base, facts, terraform_version);
  if (base != nullptr && (!found.faults.empty() || !found.unknown_types.empty()))
    drop_as_in_base(found, validation::check_tree(*base, nullptr, facts, terraform_version));
  Validation result;
  result.is_rejected = std::ranges::any_of(found.faults, [](const Fault& one) { return !one.doubt && !one.is_late; });
  std::stable_partition(found.faults.begin(), found.faults.end(), [](const Fault& fault) { return !fault.doubt; });
  std::set<std::tuple<std::string, int, std::string>> listed;  // a module that is called twice has its faults twice
  for (Fault& fault : found.faults) {
    if (result.is_rejected && fault.is_late) continue;
    if (listed.size() == validation::kMaxFailures) break;
    if (!listed.emplace(fault.place.file, fault.place.line, fault.detail).second) continue;
    const Workspace* former = base != nullptr ? &base->workspace : nullptr;
    if (const auto cause =
            fault.cause ? validation::place_of_cause(*fault.cause, former, edited.workspace) : std::nullopt)
      fault.source.edit = *cause;
    result.failures.push_back(std::move(static_cast<PredictedFailure&>(fault)));
  }
  for (const std::string& type : found.unknown_types) {
    result.gaps.push_back({"unknown-type", fmt::format("the catalogue of its provider has no resource type {}. If that "
                                                       "is misspelled, the plan fails",
                                                       type)});
  }
  return result;
}

}  // namespace tfreach::ingest
