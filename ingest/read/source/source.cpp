#include "ingest/read/source/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "ingest/language/text/paths.hpp"
#include "ingest/read/source/backend_block.hpp"
#include "ingest/read/source/declarations.hpp"
#include "ingest/read/source/disagreement.hpp"
#include "ingest/read/source/module_tree.hpp"
#include "ingest/read/source/providers.hpp"
#include "ingest/read/source/rejected_source.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxWarningsOfKind = 10;

// Builds a configuration from the source, with the plan's modules where there is none.
class Merger {
 public:
  Merger(const ModuleTree& tree, const Workspace& workspace) : tree_(tree), workspace_(workspace), providers_(tree) {
    for (const Module& module : workspace.configuration.modules) planned_.emplace(module.path, &module);
  }

  Configuration run() {
    for (std::size_t index = 0; index < tree_.modules.size(); ++index) add(declare_module(index));
    for (const Module& planned : workspace_.configuration.modules) {
      if (!positions_.contains(planned.path)) add({planned.path, planned.origin, planned.declarations});
    }
    attach_imports();
    if (const auto& backend = tree_.modules.front().source->backend) merged_.backend = read_backend(*backend->syntax);
    return std::move(merged_);
  }

  std::vector<std::string> disagreements;

 private:
  void add(Module module) {
    const std::size_t position = merged_.modules.size();
    positions_.emplace(module.path, position);
    if (!module.path.empty()) {
      const std::size_t parent = positions_.at(ModulePath(module.path.begin(), module.path.end() - 1));
      merged_.modules[parent].children.emplace(module.path.back().name, position);
    }
    merged_.modules.push_back(std::move(module));
  }

  Module declare_module(std::size_t index) {
    const ModuleDefinitions& source = *tree_.modules[index].source;
    Module module{tree_.modules[index].path, Origin::source};
    module.files = {tree_.modules[index].source, &source.files()};
    module.declarations.reserve(source.definitions.size());
    for (const Definition& definition : source.definitions) {
      const NodeKind kind = definition.address.kind;
      if (kind == NodeKind::provider && providers_.is_passed(definition.address, index)) continue;
      Declaration& declaration = module.declarations.emplace_back(declare(definition));
      if (is_resource_kind(kind)) declaration.provider = providers_.provider_of(definition, index);
      const auto& installed = tree_.modules[index].installed_versions;
      if (declaration.module_source && installed.contains(definition.address.name))
        declaration.module_source->version = installed.at(definition.address.name);
    }
    for (const auto& [refactoring, block] : source.refactorings) {
      Refactoring& added = module.refactorings.emplace_back(refactoring);
      if (added.kind == Refactoring::Kind::removed && forgets_by_default(block, added.place)) added.destroy = false;
    }
    if (const auto planned = planned_.find(module.path); planned != planned_.end()) {
      for (std::string& one : defer_to_plan(module, *planned->second)) disagreements.push_back(std::move(one));
    }
    return module;
  }

  // A `removed` block that does not set `destroy` destroys in Terraform, and forgets in OpenTofu.
  bool forgets_by_default(const Written<hcl::Block>& removed, const Place& place) {
    const auto sets_destroy = [](const hcl::Block& inner) {
      return hcl::find_attribute(inner.body, "destroy") != nullptr;
    };
    if (std::ranges::any_of(removed->body.blocks, sets_destroy)) return false;
    if (!uses_opentofu_) {
      uses_opentofu_ = std::ranges::any_of(workspace_.instances, [](const RecordedInstance& instance) {
        return instance.provider.find("registry.opentofu.org/") != std::string::npos;
      });
    }
    return *uses_opentofu_ || place.file.ends_with(".tofu") || place.file.ends_with(".tofu.json");
  }

  // The modules with source come first, so each has the same position in the tree and in the configuration.
  void attach_imports() {
    std::multimap<Address, std::pair<Written<hcl::Block>, std::size_t>> by_target;
    for (std::size_t index = 0; index < tree_.modules.size(); ++index) {
      const CalledModule& module = tree_.modules[index];
      for (const auto& [refactoring, block] : module.source->refactorings) {
        if (refactoring.kind != Refactoring::Kind::import || !refactoring.to) continue;
        Address target = without_keys(*refactoring.to);
        target.module.insert(target.module.begin(), module.path.begin(), module.path.end());
        by_target.emplace(std::move(target), std::pair(block, index));
      }
    }
    if (by_target.empty()) return;
    for (Module& module : merged_.modules) {
      for (Declaration& target : module.declarations) {
        if (!target.source) continue;
        const auto [first, last] = by_target.equal_range(address_in(module.path, target.address));
        for (auto import = first; import != last; ++import)
          attach_import(import->second.first, import->second.second, target);
      }
    }
  }

  const ModuleTree& tree_;
  const Workspace& workspace_;
  ProviderResolver providers_;
  std::map<ModulePath, const Module*> planned_;
  std::map<ModulePath, std::size_t> positions_;
  Configuration merged_;
  std::optional<bool> uses_opentofu_;
};

void warn_of(Workspace& workspace, const std::string& code, const std::string& opening, const std::string& text) {
  workspace.warn(code, opening + text);
}

void warn_of(Workspace& workspace, const std::string& code, const std::string& opening, const SourceError& error) {
  workspace.warnings.push_back({{code, opening + error.what()}, error.line()});
}

template <typename Problem>
void warn_of_each(Workspace& workspace, const std::string& code, const std::string& opening,
                  const std::vector<Problem>& problems) {
  for (std::size_t i = 0; i < std::min(problems.size(), kMaxWarningsOfKind); ++i) {
    warn_of(workspace, code, opening, problems[i]);
  }
  if (problems.size() > kMaxWarningsOfKind) {
    workspace.warn(code, fmt::format("{}{} more like these", opening, problems.size() - kMaxWarningsOfKind));
  }
}

// Null if there is no source.
std::unique_ptr<ModuleFiles> files_of_source(const SourceInput& input) {
  if (input.saved_plan != nullptr && !input.saved_plan->files.empty()) return files_in_saved_plan(*input.saved_plan);
  if (input.module_files) return input.module_files(!input.by_terraform);
  return input.directory.empty()
             ? nullptr
             : files_in_directory(input.directory, !input.by_terraform, *input.disk, input.installed_by);
}

Source load_source(const SourceInput& input) {
  const auto files = files_of_source(input);
  if (!files) return {};
  Source source{load_module_tree(*files, input.left_out)};
  if (source.modules.modules.empty()) return source;
  const std::string directory = !input.module_directory.empty() ? input.module_directory
                                : input.directory.empty()       ? text::directory_name(input.saved_plan->name)
                                                                : input.directory;
  source.data_files =
      std::make_shared<CheckoutFiles>(Checkout(directory, input.searched_directory, source.modules, *input.disk));
  return source;
}

void keep_rejected(const SourceInput& input, Workspace& workspace) {
  try {
    if (const auto files = files_of_source(input)) workspace.rejected_source = parse_what_parses(*files);
  } catch (const SourceError&) {
    workspace.rejected_source.clear();  // a saved plan with no manifest has no module to find
  }
}

void add_modules(const SourceInput& input, const Source& source, Workspace& workspace) {
  const ModuleTree& tree = source.modules;
  if (tree.modules.empty()) return;
  if (input.is_only_input && !tree.errors.empty()) throw SourceError(tree.errors.front());
  if (input.is_only_input && !tree.skipped.empty()) throw SourceError(tree.skipped.front());
  Merger merger(tree, workspace);
  workspace.planned_configuration = std::exchange(workspace.configuration, merger.run());
  workspace.data_files = source.data_files;
  for (std::size_t index = 0; index < tree.modules.size(); ++index) {
    workspace.configuration.modules[index].directory =
        source.data_files->checkout().path_of(tree.modules[index].location);
  }
  if (!has_input(workspace, Origin::source)) workspace.inputs.push_back(Origin::source);
  warn_of_each(workspace, "module-not-installed", "", tree.missing);
  warn_of_each(workspace, "source-error", "a module's source was not used: ", tree.errors);
  warn_of_each(workspace, "source-error", "a block was not used: ", tree.skipped);
  warn_of_each(workspace, "source-mismatch", "the source and the plan disagree on ", merger.disagreements);
}

}  // namespace

std::optional<Source> parse_source(const SourceInput& input) {
  try {
    return load_source(input);
  } catch (const SourceError&) {
    return std::nullopt;
  }
}

std::optional<Source> read_source(const SourceInput& input, Workspace& workspace) {
  try {
    Source source = load_source(input);
    add_modules(input, source, workspace);
    if (!source.modules.errors.empty()) keep_rejected(input, workspace);
    return source;
  } catch (const SourceError& error) {
    if (input.is_only_input) throw;
    warn_of(workspace, "source-error", "the source was not used: ", error);
    keep_rejected(input, workspace);
    return std::nullopt;
  }
}

}  // namespace tfreach::ingest
