#include "preview/stacks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "ingest/language/text/paths.hpp"
#include "ingest/read/estate/file_tree.hpp"
#include "ingest/read/terragrunt/unit.hpp"

namespace tfreach::preview {
namespace {

// The directories of the edited stacks.
std::set<std::string> edited_stacks(TreeFiles& files, const ingest::Estate& base, const ingest::Estate& edited) {
  std::set<std::string> stacks(base.terragrunt_stacks.begin(), base.terragrunt_stacks.end());
  stacks.insert(edited.terragrunt_stacks.begin(), edited.terragrunt_stacks.end());
  const auto differs = [&](const std::string& path) { return files.differ_at(path); };
  std::set<std::string> found;
  for (const std::string& stack : stacks) {
    const ingest::StackInputs before = ingest::read_stack(base.directory, stack, files.base());
    const ingest::StackInputs after = ingest::read_stack(edited.directory, stack, files.edited());
    if (before.observed != after.observed || std::ranges::any_of(after.templates, differs)) found.insert(stack);
  }
  return found;
}

}  // namespace

query::Gaps gaps_of_edited_stacks(TreeFiles& files, const ingest::Estate& base, const ingest::Estate& edited,
                                  const std::map<std::string, DefinedTwice>& workspaces,
                                  std::span<const StoredDefinition> stored) {
  query::Gaps gaps;
  for (const std::string& stack : edited_stacks(files, base, edited)) {
    const std::string generated = text::join_paths(stack, ".terragrunt-stack");
    std::set<std::string> units;
    for (const auto& [name, defined] : workspaces) {
      if (ingest::lies_in(defined.last().root, generated)) units.insert(name);
    }
    for (const StoredDefinition& one : stored) {
      if (ingest::lies_in(one.root, generated)) units.insert(one.name);
    }
    const std::string message = fmt::format(
        "the edit changes {}, or a template or a file that it uses. Unless both trees have their own generated units, "
        "run `terragrunt stack generate` in each and use --from",
        text::join_paths(stack, "terragrunt.stack.hcl"));
    if (units.empty()) gaps.push_back({.names = {stack}, .warning = "stack-edited", .message = message});
    for (const std::string& unit : units)
      gaps.push_back({.workspace = unit, .warning = "stack-edited", .message = message});
  }
  return gaps;
}

}  // namespace tfreach::preview
