#include "ingest/analysis/secrets/secret_reads.hpp"

#include <algorithm>
#include <variant>

namespace tfreach::ingest {

std::optional<SecretReads::Read> SecretReads::resolve(const ModulePath& module, const Reference& reference) const {
  Address address = address_in(module, reference.subject);
  AttributePath path = reference.rest;
  const auto* output = path.empty() ? nullptr : std::get_if<std::string>(&path.front());
  if (address.kind == NodeKind::module && output != nullptr) {
    address = {module_of_call(address), NodeKind::output, "", *output};
    path.erase(path.begin());
  }
  const std::optional<NodeId> node = workspace_.find_node(address);
  return node ? std::optional(Read{*node, std::move(path)}) : std::nullopt;
}

// A resource has none here: what it passes on is in its recorded values, by which it is judged.
std::vector<SecretReads::Read> SecretReads::inputs_of(NodeId node) const {
  const Address& address = workspace_.address(node);
  const bool is_input = address.kind == NodeKind::variable;
  if (!address.type.empty() || (is_input && address.module.empty())) return {};
  const std::optional<NodeId> block = is_input ? workspace_.find_node(call_of_module(address.module)) : node;
  if (!block || workspace_.declaration(*block) == nullptr) return {};
  std::vector<Read> reads;
  for (const BlockArgument& argument : workspace_.declaration(*block)->arguments) {
    if (argument.kind != LabelKind::reference || (is_input && argument.name != address.name)) continue;
    for (const Reference& reference : argument.references) {
      if (auto read = resolve(workspace_.address(*block).module, reference)) reads.push_back(std::move(*read));
    }
  }
  return reads;
}

// Depth first, so that when a secret is found, all the blocks on the stack read it.
bool SecretReads::leads_to_secret(const Read& start) {
  std::vector<std::pair<NodeId, std::vector<Read>>> stack;  // each with the inputs that are left to try
  const auto enter = [&](const Read& read) {
    if (is_secret_(read.node, read.path)) return true;
    const auto [known, is_new] = has_secret_input_.try_emplace(read.node, false);
    if (is_new) stack.emplace_back(read.node, inputs_of(read.node));
    return known->second;
  };
  bool found = enter(start);
  while (!stack.empty()) {
    auto& [node, inputs] = stack.back();
    if (found || inputs.empty()) {
      has_secret_input_[node] = found;
      stack.pop_back();
      continue;
    }
    const Read next = std::move(inputs.back());
    inputs.pop_back();
    found = enter(next);
  }
  return found;
}

bool SecretReads::any(NodeId block, const BlockArgument& argument) {
  return std::any_of(argument.references.begin(), argument.references.end(), [&](const Reference& reference) {
    const std::optional<Read> read = resolve(workspace_.address(block).module, reference);
    return read && leads_to_secret(*read);
  });
}

bool SecretReads::any_at(NodeId block, std::string_view path) {
  const Declaration* declaration = workspace_.declaration(block);
  if (declaration == nullptr) return false;
  const std::string in_schema = schema_path(path);
  for (const BlockArgument& argument : declaration->arguments) {
    if (!overlaps(argument.name, in_schema)) continue;
    for (const Reference& reference : argument.references) {
      if (!reference.argument.empty() && !overlaps(schema_path(reference.argument), in_schema)) continue;
      const std::optional<Read> read = resolve(workspace_.address(block).module, reference);
      if (read && leads_to_secret(*read)) return true;
    }
  }
  return false;
}

}  // namespace tfreach::ingest
