#include "ingest/read/estate/root_modules.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "ingest/language/text/paths.hpp"
#include "ingest/read/estate/root_backend.hpp"
#include "ingest/workspace/source_file.hpp"

namespace tfreach::ingest {
namespace {

using RoleKind = DirectoryRole::Kind;

// A remote source such as `git::https://host/infra//modules/vpc?ref=v1` is often a release of this very checkout.
std::string subdirectory_of(const std::string& source) {
  static const RE2 pattern("[^:/]//([^?]+)");
  std::string directory;
  return RE2::PartialMatch(source, pattern, &directory) ? text::clean_path(directory) : "";
}

// The directories that a unit may run as its module. If its source cannot be worked out, any path in its `source` or
// its locals may be the one. If it can, both sides of a conditional count, as another environment may take the other.
std::set<std::string> possible_sources(const FileTree& tree, const Unit& unit) {
  const bool is_known = !unit.module_directory.empty();
  std::set<std::string> sources{is_known ? unit.module_directory : subdirectory_of(unit.source)};
  hcl::Body body;
  try {
    body = read_settings_body(tree, text::join_paths(unit.directory, "terragrunt.hcl"));
  } catch (const SourceError&) {
    return sources;  // the unit's ingest reports it
  }
  std::vector<const hcl::Expr*> parts;
  for (const hcl::Block& block : body.blocks) {
    for (const hcl::Attribute& attribute : block.body.attributes) {
      const bool is_source = block.type == "terraform" && attribute.name == "source";
      const bool is_choice = attribute.expr->kind == hcl::ExprKind::conditional;
      if (is_known ? is_source && is_choice : is_source || block.type == "locals")
        parts.push_back(attribute.expr.get());
    }
  }
  while (!parts.empty()) {
    const hcl::Expr& part = *parts.back();
    parts.pop_back();
    for (const hcl::Expr& operand : part.operands) parts.push_back(&operand);
    if (part.kind != hcl::ExprKind::string) continue;
    sources.insert(part.text.starts_with('.') ? text::join_paths(unit.directory, part.text)
                                              : subdirectory_of(part.text));
  }
  return sources;
}

class RoleFinder {
 public:
  RoleFinder(const FileTree& tree, const std::map<std::string, SourceDirectory>& directories,
             const std::vector<Unit>& units)
      : tree_(tree), keeps_state_(!units.empty()) {
    for (const Unit& unit : units) {
      units_.insert(unit.directory);
      unit_sources_.merge(possible_sources(tree, unit));
    }
    for (const auto& [path, directory] : directories) {
      called_.insert(directory.called.begin(), directory.called.end());
      keeps_state_ |= directory.backend && !is_example_path(path);
      if (directory.has_objects) with_objects_.insert(path);
    }
    for (const auto& [path, files] : tree.directories) {
      if (std::ranges::none_of(files, [](const auto& name) { return name.find(".tfvars") != std::string::npos; })) {
        continue;
      }
      for (std::string above = path; with_var_files_.insert(above).second;) above = text::directory_name(above);
    }
  }

  DirectoryRole role_of(const SourceDirectory& directory, const std::string& declaration) const {
    const std::string& path = directory.path;
    if (units_.contains(path)) return {RoleKind::unit};
    if (declaration.empty() && unit_sources_.contains(path)) return {RoleKind::module};
    if (!local_workspaces(tree_, path).empty()) return {RoleKind::root, "a local state"};
    if (declaration.empty() && !directory.has_objects && tree_.linked_to.contains(path)) {
      return {RoleKind::shared_files};
    }
    if (const auto& block = directory.backend) {
      return {RoleKind::root, block->labels.empty() ? "a cloud block" : "backend \"" + block->labels.front() + '"'};
    }
    if (!declaration.empty()) return {RoleKind::root, declaration};
    if (called_.contains(path)) return {RoleKind::module};
    const bool is_hidden = ('/' + path).find("/.") != std::string::npos && path != ".";
    if (is_hidden) return {RoleKind::library};
    // The top of a repository often has a `versions.tf` that only pins Terraform for the roots below it.
    const bool is_blank =
        !directory.has_objects && !directory.has_provider && directory.variables.empty() && directory.problems.empty();
    if (is_blank && path == "." && tree_.directories.size() > 1) return {RoleKind::library};
    if (keeps_state_ && is_example_path(path)) return {RoleKind::example};
    if (looks_like_module(directory)) return {RoleKind::library};
    return {RoleKind::root, directory.has_provider ? "a provider block, and nothing calls it" : "nothing calls it"};
  }

 private:
  bool looks_like_module(const SourceDirectory& directory) const {
    for (const std::string& step : text::path_steps(text::directory_name(directory.path))) {
      if (step == "modules" || (step.ends_with("modules") && !directory.has_provider)) return true;
    }
    if (directory.has_provider || with_var_files_.contains(directory.path)) return false;
    if (lies_in_configuration(directory.path) && !is_example_path(directory.path)) return true;
    const auto is_required = [](const auto& variable) { return variable.second == nullptr; };
    return keeps_state_ && std::ranges::any_of(directory.variables, is_required);
  }

  // A root often keeps a module that it no longer calls right beside its own files.
  bool lies_in_configuration(const std::string& path) const {
    return path != "." && with_objects_.contains(text::directory_name(path));
  }

  const FileTree& tree_;
  bool keeps_state_;  // some root says where its state is, so one that does not is in doubt
  std::set<std::string> units_;
  std::set<std::string> unit_sources_;
  std::set<std::string> called_;
  std::set<std::string> with_objects_;
  std::set<std::string> with_var_files_;  // at any depth
};

}  // namespace

DirectoryRoles find_root_modules(const FileTree& tree, const std::map<std::string, SourceDirectory>& directories,
                                 const std::vector<Unit>& units, const std::map<std::string, std::string>& declared) {
  const RoleFinder finder(tree, directories, units);
  DirectoryRoles roles;
  for (const auto& [path, directory] : directories) {
    const auto found = declared.find(path);
    if (directory.has_source) roles[path] = finder.role_of(directory, found == declared.end() ? "" : found->second);
  }
  return roles;
}

std::vector<std::string> local_workspaces(const FileTree& tree, const std::string& root) {
  std::vector<std::string> names;
  if (tree.has_file(text::join_paths(root, "terraform.tfstate"))) names.emplace_back("default");
  const std::string prefix = text::join_paths(root, "terraform.tfstate.d") + '/';
  for (auto entry = tree.directories.lower_bound(prefix);
       entry != tree.directories.end() && entry->first.starts_with(prefix); ++entry) {
    if (entry->first.find('/', prefix.size()) == std::string::npos) names.push_back(entry->first.substr(prefix.size()));
  }
  return names;
}

// `test` is left out, since it is as often an environment.
bool is_example_path(const std::string& path) {
  static const RE2 pattern("(^|/)[_.]?(examples?|samples|(test[-_]?)?fixtures|test[-_]?data|tests)(/|$)");
  return RE2::PartialMatch(path, pattern);
}

}  // namespace tfreach::ingest
