#include "ingest/read/source/provider_versions.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>
#include <utility>

#include "ingest/language/hcl/lookup.hpp"
#include "ingest/read/source/parse_file.hpp"
#include "ingest/workspace/providers.hpp"

namespace tfreach::ingest {

void add_implied_providers(Workspace& workspace) {
  std::set<std::string_view> types;
  for (const Module& module : workspace.configuration.modules) {
    for (const Declaration& block : module.declarations) {
      if (block.provider) types.insert(block.provider->type);
      if (block.address.kind == NodeKind::provider) types.insert(block.address.type);
    }
  }
  for (const UsedProvider& named : workspace.providers)
    types.erase(std::string_view(named.source).substr(named.source.rfind('/') + 1));
  for (const std::string_view type : types) provider_entry(workspace.providers, type);
}

std::string load_lock_file(const SourceInput& input) {
  if (input.saved_plan != nullptr && !input.saved_plan->lock_file.empty()) return input.saved_plan->lock_file;
  const std::filesystem::path path = std::filesystem::path(input.directory) / kLockFileName;
  if (input.directory.empty() || input.disk->kind_of(path) != FileSystem::Kind::file) return "";
  return input.disk->read(path, kMaxSourceFileBytes);
}

void read_lock_file(std::string text, Workspace& workspace) {
  SourceFile file{std::string(kLockFileName), std::move(text)};
  try {
    parse_file(file);
  } catch (const SourceError& error) {
    workspace.warn(
        "lock-file-error",
        fmt::format("provider versions were not read, and `terraform init` would refuse them too: {}", error.what()));
    return;
  }
  for (const hcl::Block& block : file.body.blocks) {
    if (block.type != "provider" || block.labels.empty()) continue;
    provider_entry(workspace.providers, block.labels.front()).version =
        hcl::literal_text(hcl::find_attribute(block.body, "version").get());
  }
}

void read_provider_constraints(const ModuleTree& tree, Workspace& workspace) {
  for (const CalledModule& module : tree.modules) {
    constrain(workspace.required_version, module.source->required_version);
    const auto& required = module.source->required_providers;
    for (const auto& [name, provider] : required) {
      constrain(provider_entry(workspace.providers, provider.source), provider.constraint);
    }
    for (const Definition& block : module.source->definitions) {
      if (block.address.kind != NodeKind::provider || block.body.literal("version").empty()) continue;
      std::string_view source = block.address.type;
      for (const auto& [name, provider] : required) {
        if (module.source->provider(name, "").type == block.address.type) source = provider.source;
      }
      constrain(provider_entry(workspace.providers, source), block.body.literal("version"));
    }
  }
}

}  // namespace tfreach::ingest
