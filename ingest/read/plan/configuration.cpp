#include "ingest/read/plan/configuration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "ingest/read/plan/expressions.hpp"
#include "ingest/workspace/module_versions.hpp"
#include "ingest/workspace/providers.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

// Terraform 0.12 spells a provider's module as bare names: `a.b`.
ModulePath module_of_provider(std::string_view text) {
  if (auto path = parse_module_path(text)) return std::move(*path);
  ModulePath path;
  for (std::size_t at = 0; at < text.size(); at += path.back().name.size() + 1) {
    path.push_back({std::string(text.substr(at, text.find('.', at) - at))});
  }
  return path;
}

// The entries of `provider_config`, and which of them a resource uses.
class Providers {
 public:
  struct Entry {
    Address address;
    Json expressions;
  };

  explicit Providers(const Json& provider_config) {
    for (const auto& [key, provider] : provider_config.members()) {
      const std::string_view name = provider["name"].text();
      const std::string_view source = provider["full_name"].is_null() ? name : provider["full_name"].text();
      const std::string alias(provider["alias"].text());
      Entry entry{{module_of_provider(provider["module_address"].text()), NodeKind::provider,
                   std::string(source.substr(source.rfind('/') + 1)), alias},
                  provider["expressions"]};
      // In a child module, an entry without arguments only stands for what the module inherits.
      if (source.empty() || (!entry.address.module.empty() && entry.expressions.members().empty())) continue;
      by_key_.emplace(key, entry.address);
      by_module_[entry.address.module].emplace(alias.empty() ? std::string(name) : fmt::format("{}.{}", name, alias),
                                               std::move(entry));
    }
  }

  // Before Terraform 1.2, the key of an inherited provider has no entry, and its end is the only clue.
  std::optional<Address> resolve(std::string_view key, ModulePath module) {
    if (const auto found = by_key_.find(key); found != by_key_.end()) {
      const ModulePath& home = found->second.module;
      if (home.size() <= module.size() && std::equal(home.begin(), home.end(), module.begin())) return found->second;
    }
    const std::string name(key.substr(key.rfind(':') + 1));
    for (; true; module.pop_back()) {
      const auto& entries = declared_in(module);
      if (const auto found = entries.find(name); found != entries.end()) return found->second.address;
      if (module.empty()) break;
    }
    const std::string type = name.substr(0, name.find('.'));
    const auto implied = parse_address("provider." + type);
    if (!implied) return std::nullopt;
    return by_module_[{}].try_emplace(type, Entry{*implied}).first->second.address;
  }

  const std::map<std::string, Entry>& declared_in(const ModulePath& module) { return by_module_[module]; }

 private:
  std::map<std::string_view, Address> by_key_;
  std::map<ModulePath, std::map<std::string, Entry>> by_module_;
};

class ConfigurationReader {
 public:
  ConfigurationReader(const Json& configuration, bool references_in_runs, const std::string& file, Workspace& workspace)
      : providers_(configuration["provider_config"]),
        in_runs_(references_in_runs),
        file_(file),
        workspace_(workspace) {}

  std::size_t read_module(const Json& body, const ModulePath& path, const Json& inputs) {
    if (path.size() > kMaxModuleDepth) {
      throw WorkspaceError(
          fmt::format("{}: modules are nested deeper than the limit of {} levels", file_, kMaxModuleDepth));
    }
    std::vector<Module>& modules = workspace_.configuration.modules;
    const std::size_t index = modules.size();
    modules.emplace_back();
    Module module{path};
    mark_values(body, path, inputs);
    for (const auto& [name, variable] : body["variables"].members()) {
      declare({.kind = NodeKind::variable, .name = std::string(name)}, variable, module).add_default(variable);
    }
    for (const auto& [name, output] : body["outputs"].members()) {
      declare({.kind = NodeKind::output, .name = std::string(name)}, output, module)
          .add_expression("value", output["expression"], LabelKind::reference);
    }
    for (const Json& resource : body["resources"].items()) read_resource(resource, module);
    for (const Json& action : body["actions"].items()) read_resource(action, module);
    for (const auto& [name, call] : body["module_calls"].members()) {
      const Address address{.kind = NodeKind::module, .name = std::string(name)};
      declare(address, call, module).add_block(call["expressions"], "", LabelKind::reference);
      module.declarations.back().module_source =
          written_source(call["source"].text(), call["version_constraint"].text());
      ModulePath inner = path;
      inner.push_back({address.name});
      if (call["module"].is_object())
        module.children.emplace(name, read_module(call["module"], inner, call["expressions"]));
    }
    declare_providers(module);
    modules[index] = std::move(module);
    return index;
  }

 private:
  // `inputs` are the expressions of the module's call. The root module's are the plan's variables.
  void mark_values(const Json& body, const ModulePath& path, const Json& inputs) {
    const auto mark = [&](const Json& value, NodeKind kind, std::string_view name) {
      if (!value.is_null()) workspace_.marked_values.push_back({value, {path, kind, "", std::string(name)}});
    };
    for (const auto& [name, variable] : body["variables"].members()) {
      if (!variable["sensitive"].is_true() && !variable["ephemeral"].is_true()) continue;
      const auto given = path.empty() ? workspace_.variables.find(std::string(name)) : workspace_.variables.end();
      mark(given == workspace_.variables.end() ? inputs[name]["constant_value"] : given->second, NodeKind::variable,
           name);
      mark(variable["default"], NodeKind::variable, name);
    }
    for (const auto& [name, output] : body["outputs"].members()) {
      if (output["sensitive"].is_true()) mark(output["expression"]["constant_value"], NodeKind::output, name);
    }
  }

  ExpressionReader declare(Address address, const Json& block, Module& module) const {
    module.declarations.push_back({.address = std::move(address), .sensitive = block["sensitive"].is_true()});
    ExpressionReader reader(in_runs_, module.declarations.back());
    reader.add_meta_arguments(block);
    return reader;
  }

  void read_resource(const Json& resource, Module& module) {
    std::optional<Address> address = parse_address(resource["address"].text());
    if (!address) {
      address = parse_address(fmt::format("{}{}.{}", resource["mode"].text() == "data" ? "data." : "",
                                          resource["type"].text(), resource["name"].text()));
    }
    if (!address || !is_resource_kind(address->kind)) {
      throw WorkspaceError(file_ + ": a resource in `configuration` has no valid address; export it again");
    }
    ExpressionReader reader = declare({{}, address->kind, address->type, address->name}, resource, module);
    reader.add_block(resource["expressions"], "", LabelKind::reference);
    for (const Json& provisioner : resource["provisioners"].items()) {
      reader.add_block(provisioner["expressions"], "provisioner", LabelKind::provisioner);
    }
    module.declarations.back().provider = providers_.resolve(resource["provider_config_key"].text(), module.path);
  }

  void declare_providers(Module& module) {
    std::set<Address> declared;  // two local names can share a type
    for (const auto& [name, provider] : providers_.declared_in(module.path)) {
      const Address address{{}, NodeKind::provider, provider.address.type, provider.address.name};
      if (declared.insert(address).second) declare(address, {}, module);
      const auto is_it = [&](const Declaration& declaration) { return declaration.address == address; };
      Declaration& declaration = *std::find_if(module.declarations.rbegin(), module.declarations.rend(), is_it);
      ExpressionReader(in_runs_, declaration).add_block(provider.expressions, "", LabelKind::reference);
    }
  }

  Providers providers_;
  bool in_runs_;
  const std::string& file_;
  Workspace& workspace_;
};

}  // namespace

void read_configuration(const Json& configuration, bool references_in_runs, const std::string& file,
                        Workspace& workspace) {
  const Json root = configuration["root_module"];
  if (!root.is_object()) return;
  for (const auto& [key, provider] : configuration["provider_config"].members()) {
    const std::string_view source = provider[provider["full_name"].is_null() ? "name" : "full_name"].text();
    if (!source.empty()) constrain(provider_entry(workspace.providers, source), provider["version_constraint"].text());
  }
  ConfigurationReader(configuration, references_in_runs, file, workspace).read_module(root, {}, {});
}

}  // namespace tfreach::ingest
