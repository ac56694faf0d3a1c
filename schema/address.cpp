#include "schema/address.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <tuple>
#include <utility>

#include "schema/quoting.hpp"

namespace tfreach {
namespace {

// What an address starts with, in the order of NodeKind.
constexpr std::array<std::string_view, 11> kKindPrefixes{
    "", "data.", "ephemeral.", "action.", "module.", "var.", "local.", "output.", "provider.", "check.", "dependency."};

bool take(std::string_view& rest, std::string_view prefix) {
  if (!rest.starts_with(prefix)) return false;
  rest.remove_prefix(prefix.size());
  return true;
}

// Terraform 0.11 allowed a block's name to start with a digit or a dash.
std::string take_label(std::string_view& rest) {
  const std::size_t lead = std::min(rest.find_first_not_of("0123456789-"), rest.size());
  std::string label(rest.substr(0, lead));
  rest.remove_prefix(lead);
  return label.append(take_name(rest));
}

// False for a malformed key; an absent one is fine.
bool take_key(std::string_view& rest, InstanceKey& key) {
  if (!take(rest, "[")) return true;
  if (take(rest, "*")) {
    key = WildcardKey{};
  } else if (auto text = take_quoted(rest)) {
    key = normalize(std::move(*text));
  } else {
    std::int64_t index = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), index);
    if (error != std::errc() || rest.starts_with('-')) return false;
    rest.remove_prefix(end - rest.data());
    key = index;
  }
  return take(rest, "]");
}

bool parse_provider(std::string_view rest, Address& address) {
  address.kind = NodeKind::provider;
  if (take(rest, ".")) {
    address.type = take_label(rest);
  } else {
    InstanceKey source;
    if (!take_key(rest, source) || !std::holds_alternative<std::string>(source)) return false;
    const auto& text = std::get<std::string>(source);
    address.type = text.substr(text.rfind('/') + 1);
    if (std::string_view type = address.type; take_label(type) != address.type) return false;
  }
  if (take(rest, ".") && (address.name = take_label(rest)).empty()) return false;
  return !address.type.empty() && take_key(rest, address.key) && rest.empty();
}

NodeKind take_kind(std::string_view& rest) {
  for (std::size_t kind = 1; kind < kKindPrefixes.size(); ++kind) {
    if (take(rest, kKindPrefixes[kind])) return static_cast<NodeKind>(kind);
  }
  return NodeKind::resource;
}

}  // namespace

bool ModuleStep::operator<(const ModuleStep& other) const {
  return name != other.name ? name < other.name : key < other.key;
}

bool Address::operator<(const Address& other) const {
  if (module != other.module) {
    return std::lexicographical_compare(module.begin(), module.end(), other.module.begin(), other.module.end());
  }
  const auto block = std::tie(kind, type, name);
  const auto other_block = std::tie(other.kind, other.type, other.name);
  return block != other_block ? block < other_block : key < other.key;
}

std::optional<Address> parse_address(std::string_view text) {
  Address address;
  while (true) {
    if (text.starts_with("provider.") || text.starts_with("provider[")) {
      take(text, "provider");
      return parse_provider(text, address) ? std::optional(std::move(address)) : std::nullopt;
    }
    address.kind = take_kind(text);
    if (is_resource_kind(address.kind) && ((address.type = take_name(text)).empty() || !take(text, "."))) break;
    if ((address.name = take_label(text)).empty() || !take_key(text, address.key)) break;
    if (text.empty()) return address;
    if (address.kind != NodeKind::module || !take(text, ".")) break;
    address.module.push_back({std::exchange(address.name, {}), std::exchange(address.key, {})});
  }
  return std::nullopt;
}

std::optional<ModulePath> parse_module_path(std::string_view text) {
  if (text.empty()) return ModulePath{};
  const auto call = parse_address(text);
  if (!call || call->kind != NodeKind::module) return std::nullopt;
  return module_of_call(*call);
}

ModulePath without_keys(ModulePath path) {
  for (ModuleStep& step : path) step.key = {};
  return path;
}

Address without_keys(Address address) {
  address.module = without_keys(std::move(address.module));
  address.key = {};
  return address;
}

ModulePath module_of_call(const Address& call) {
  ModulePath path = call.module;
  path.push_back({call.name, call.key});
  return path;
}

Address call_of_module(const ModulePath& path) {
  return {ModulePath(path.begin(), path.end() - 1), NodeKind::module, "", path.back().name, path.back().key};
}

bool is_resource_kind(NodeKind kind) { return kind <= NodeKind::action; }

std::string to_string(const InstanceKey& key) {
  if (const auto* index = std::get_if<std::int64_t>(&key)) return '[' + std::to_string(*index) + ']';
  if (const auto* text = std::get_if<std::string>(&key)) return '[' + quote_hcl(*text) + ']';
  return has_key(key) ? "[*]" : "";
}

std::string to_string(const ModulePath& path) {
  std::string out;
  for (const ModuleStep& step : path) {
    out.append(out.empty() ? "module." : ".module.").append(step.name).append(to_string(step.key));
  }
  return out;
}

std::string to_string(const Address& address) {
  std::string out = to_string(address.module);
  if (!out.empty()) out += '.';
  out.append(kKindPrefixes[static_cast<std::size_t>(address.kind)]).append(address.type);
  if (!address.type.empty() && !address.name.empty()) out += '.';
  out.append(address.name).append(to_string(address.key));
  return out;
}

}  // namespace tfreach
