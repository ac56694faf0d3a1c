#include "preview/trees.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstdint>

#include "ingest/language/text/paths.hpp"
#include "ingest/read/estate/repository.hpp"
#include "ingest/read/terragrunt/unit_files.hpp"
#include "preview/stacks.hpp"
#include "schema/error.hpp"
#include "schema/parallel.hpp"

namespace tfreach::preview {
namespace {

bool mentions(const ingest::ModuleTree& tree, const RE2& pattern) {
  std::set<const ingest::ModuleDefinitions*> seen;
  const auto matches = [&](const ingest::SourceFile& file) { return RE2::PartialMatch(file.text, pattern); };
  return std::ranges::any_of(tree.modules, [&](const ingest::CalledModule& module) {
    return seen.insert(module.source.get()).second && std::ranges::any_of(module.source->files(), matches);
  });
}

// Whether an edit can reach a workspace whose own source is unchanged: through a data file, or through a state that the
// store has no link for. This only searches the text, so a comment can make it true, which costs a needless evaluation.
bool may_read_edit(const DefinedTwice& defined, const ingest::ModuleTree& tree) {
  static const RE2 kReadsFile(R"((\b|template)file[a-z0-9]*\s*(\(|/\*)|(archive|local|local_sensitive)_file\b)");
  static const RE2 kReadsState("terraform_remote_state|tfe_outputs");
  if (mentions(tree, kReadsFile)) return true;
  const bool has_stored_links = defined.stored != nullptr && defined.stored->has_source;
  return !has_stored_links && (defined.last().is_unit || !defined.last().inputs.empty() || mentions(tree, kReadsState));
}

bool is_readable(const ingest::DefinedSource& source) { return source.modules && source.modules->errors.empty(); }

// Adds the calls that both configurations have, and whose module only the first has. A local module that the edit
// takes away is no such case: there the plan fails.
void add_one_sided(const ingest::Workspace& with, const ingest::Workspace& without, bool is_edited_without,
                   std::set<ModulePath>& calls) {
  for (const ingest::Module& module : with.configuration.modules) {
    const auto call = module.path.empty() ? std::nullopt : without.find_node(call_of_module(module.path));
    const ingest::Declaration* declared = call ? without.declaration(*call) : nullptr;
    if (declared == nullptr || !declared->module_source) continue;
    const ingest::Module& caller = without.configuration.modules[without.blocks[*call].module];
    if (caller.children.contains(module.path.back().name)) continue;
    if (!is_edited_without || !ingest::is_local_source(declared->module_source->source)) calls.insert(module.path);
  }
}

// A new owner changes no plan.
ingest::DefinedWorkspace without_owner(ingest::DefinedWorkspace defined) {
  defined.owner.clear();
  return defined;
}

}  // namespace

bool Sources::data_differs() const {
  return base_data && edited && edited->workspace.data_files && base_data->differs_in(*edited->workspace.data_files);
}

Trees::Trees(query::Session& session, const Request& request)
    : stored_(stored_definitions(session)), files_(request, stored_.size()) {
  const std::filesystem::path top = top_of_estate(files_, stored_);
  base_ = std::make_shared<ingest::Estate>(ingest::read_estate(files_.base(), top));
  edited_ = std::make_shared<ingest::Estate>(ingest::read_estate(files_.edited(), top));
  if (edited_->workspaces.size() > stored_.size() + request.limits.unstored_workspaces)
    refuse_trees(request.limits.unstored_workspaces, "workspaces that the store does not have");
  workspaces_ = match_definitions(*base_, *edited_, stored_, ingest::read_repository(top).url);
  if (workspaces_.empty()) {
    throw Error(ErrorCode::input, fmt::format("{} has no root module, before the edit or after it. Name the top of the "
                                              "checkout; `tfreach discover` shows what is taken for a root",
                                              request.checkout));
  }
  std::vector<std::pair<const std::string, DefinedTwice>*> all;
  all.reserve(workspaces_.size());
  for (auto& workspace : workspaces_) all.push_back(&workspace);
  std::vector<query::Gaps> gaps(all.size());
  run_in_parallel(all.size(), available_processors(),
                  [&](std::size_t at) { gaps[at] = compare(all[at]->first, all[at]->second); });
  for (const query::Gaps& some : gaps) append(gaps_, some);
  append(gaps_, gaps_of_edited_stacks(files_, *base_, *edited_, workspaces_, stored_));
}

query::Gaps Trees::compare(const std::string& name, DefinedTwice& defined) const {
  defined.is_edited = true;
  if (!defined.base || !defined.edited) return {};
  try {
    const ingest::DefinedSource before = ingest::skim_defined(base_, without_owner(*defined.base), options_);
    const ingest::DefinedSource after = ingest::skim_defined(edited_, without_owner(*defined.edited), options_);
    // The digest lacks the files of a module that cannot be read, so such a workspace counts as edited. The exception
    // is a root that is broken in both trees and that the store does not have: nobody runs it.
    const bool is_blind = !is_readable(before) || !is_readable(after);
    const bool is_abandoned = defined.stored == nullptr && !is_readable(before) && !is_readable(after);
    defined.is_edited = !before.digest.has_parts_of(after.digest) || (is_blind && !is_abandoned);
    defined.may_read_edit = !is_blind && !defined.is_edited && may_read_edit(defined, *before.modules);
    if (files_.is_in_git() || !calls_module_outside(*defined.edited, after)) return {};
  } catch (const WorkspaceError&) {
    return {};  // `read` reports it
  }
  return {{.workspace = name,
           .warning = "module-outside",
           .message = "it calls a module outside the checkout, which was neither read nor compared. Name the "
                      "directories that hold both, for CHECKOUT and --from"}};
}

bool Trees::calls_module_outside(const ingest::DefinedWorkspace& defined, const ingest::DefinedSource& source) const {
  if (!source.modules) return false;
  const std::string root = text::join_paths(edited_->directory, defined.root);
  const auto is_outside = [&](const std::string& directory, std::string_view path) {
    return ingest::is_local_source(path) &&
           files_.edited().kind_of(text::join_paths(directory, path)) == ingest::FileSystem::Kind::unknown;
  };
  if (defined.is_unit) {
    if (!source.modules->modules.empty()) return false;
    const std::optional<ModuleCall> call = ingest::read_defined(edited_, defined, options_).workspace.unit_source;
    return call && is_outside(root, call->source);
  }
  return !source.modules->missing.empty() &&
         std::ranges::any_of(source.modules->modules, [&](const ingest::CalledModule& module) {
           return std::ranges::any_of(module.source->definitions, [&](const ingest::Definition& block) {
             return block.address.kind == NodeKind::module &&
                    is_outside(text::join_paths(root, module.location.directory), block.body.literal("source"));
           });
         });
}

void Trees::read_into(Sources& sources, const DefinedTwice& defined) const {
  ingest::ReadOptions options = options_;
  options.left_out = sources.left_out;
  const auto read_one = [&](const auto& estate, const std::optional<ingest::DefinedWorkspace>& one,
                            std::optional<ingest::Inputs>& inputs, std::string& problem) {
    try {
      if (one) inputs.emplace(ingest::read_defined(estate, *one, options));
    } catch (const WorkspaceError& error) {
      problem = error.what();
    }
  };
  read_one(base_, defined.base, sources.base, sources.base_problem);
  read_one(edited_, defined.edited, sources.edited, sources.edited_problem);
}

Sources Trees::read(const std::string& workspace) const {
  const DefinedTwice& defined = workspaces_.at(workspace);
  Sources sources;
  read_into(sources, defined);
  if (sources.base && sources.edited) {
    add_one_sided(sources.base->workspace, sources.edited->workspace, /*is_edited_without=*/true, sources.left_out);
    add_one_sided(sources.edited->workspace, sources.base->workspace, /*is_edited_without=*/false, sources.left_out);
    if (!sources.left_out.empty()) read_into(sources, defined);
  }
  if (sources.base && sources.base->workspace.data_files) {
    sources.base_data = std::make_shared<AskedFiles>(sources.base->workspace.data_files);
    sources.base->workspace.data_files = sources.base_data;
  }
  return sources;
}

std::size_t Trees::count_edited(const DefinedTwice& defined, const Sources& sources,
                                const std::set<std::string>& paths) {
  if (paths.empty()) return 0;
  // A unit's paths start from its own directory or from its module's.
  const std::string root = text::join_paths(base_->directory, defined.first().root);
  std::set<std::string> directories{root};
  for (const ingest::SourceFile& file : *sources.base.value().workspace.configuration.modules.front().files) {
    if (ingest::is_configuration_file(text::base_name(file.name)))
      directories.insert(text::join_paths(root, text::directory_name(file.name)));
  }
  return std::ranges::count_if(paths, [&](const std::string& path) {
    return std::ranges::any_of(directories, [&](const std::string& directory) {
      return files_.differ_at(ingest::path_from(directory, path));
    });
  });
}

bool Trees::was_as_in_base(const DefinedTwice& defined, const Sources& sources, const std::string& revision) {
  if (!defined.base || !sources.base) return false;
  try {
    const ConfinedTree* tree = files_.at_revision(revision);
    if (tree == nullptr) return false;
    const auto then = std::make_shared<ingest::Estate>(ingest::Estate{.directory = base_->directory, .disk = tree});
    const ingest::DefinedSource source = ingest::skim_defined(then, *defined.base, options_);
    if (!source.digest.has_parts_of(ingest::skim_defined(base_, *defined.base, options_).digest)) return false;
    if (!sources.base_data || sources.base_data->is_unused()) return true;
    const auto data = ingest::read_defined(then, *defined.base, options_).workspace.data_files;
    return data && !sources.base_data->differs_in(*data);
  } catch (const Error&) {
    return false;  // there is no `git`, or the clone lacks a part of that commit
  }
}

}  // namespace tfreach::preview
