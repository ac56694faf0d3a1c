#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "schema/enum_names.hpp"

namespace tfreach {

// `[*]`, which stands for the instances of a block whose expansion a plan deferred.
struct WildcardKey {
  bool operator==(const WildcardKey&) const { return true; }
  bool operator<(const WildcardKey&) const { return false; }
};

// No key, a `count` index or a `for_each` key. `[0]` and `["0"]` differ.
using InstanceKey = std::variant<std::monostate, std::int64_t, std::string, WildcardKey>;

inline bool has_key(const InstanceKey& key) { return key.index() != 0; }

struct ModuleStep {
  std::string name;
  InstanceKey key;

  bool operator==(const ModuleStep&) const = default;
  bool operator<(const ModuleStep& other) const;
};

// Empty for the root module.
using ModulePath = std::vector<ModuleStep>;

// The last is no block of Terraform's. It stands for a workspace whose outputs reach this one as variables.
enum class NodeKind { resource, data, ephemeral, action, module, variable, local, output, provider, check, dependency };
constexpr auto names_of(NodeKind) {
  return name_list("resource", "data", "ephemeral", "action", "module", "variable", "local", "output", "provider",
                   "check", "dependency");
}

// Names anything that a configuration declares, or with keys an instance of it:
//   module.m["k"].aws_subnet.a[0]   data.t.n   ephemeral.t.n   action.t.n   module.m.module.n
//   var.x   local.x   module.m.output.x   check.c   provider.aws   provider.aws.west   dependency.d
struct Address {
  ModulePath module;  // where it is declared: for a module call, the caller
  NodeKind kind = NodeKind::resource;
  std::string type;  // the resource type; for a provider, the last part of its source address
  std::string name;  // for a provider, its alias
  InstanceKey key;

  bool operator==(const Address&) const = default;
  bool operator<(const Address& other) const;  // indexes in numeric order
};

// Also reads `provider["host/namespace/aws"].west`, and keys in the Go quoting of Terraform before 1.3.
std::optional<Address> parse_address(std::string_view text);
// Reads `module.a["k"].module.b`; the empty text is the root module.
std::optional<ModulePath> parse_module_path(std::string_view text);

// The configuration address: no keys anywhere.
Address without_keys(Address address);
ModulePath without_keys(ModulePath path);

// The absolute configuration address of something that `module` names.
inline Address address_in(const ModulePath& module, const Address& relative) {
  return {module, relative.kind, relative.type, relative.name};
}

// The module that a call's address leads into, and back. `path` must not be the root.
ModulePath module_of_call(const Address& call);
Address call_of_module(const ModulePath& path);

// Whether blocks of this kind have a type, and instances that a provider manages or reads.
bool is_resource_kind(NodeKind kind);

// Whether it is a data source that reads the outputs of another workspace.
inline bool is_state_reader(const Address& address) {
  return address.kind == NodeKind::data && (address.type == "terraform_remote_state" || address.type == "tfe_outputs");
}

// As Terraform prints them.
std::string to_string(const Address& address);
std::string to_string(const ModulePath& path);
std::string to_string(const InstanceKey& key);  // with its brackets; empty for no key

}  // namespace tfreach
