#include "ingest/read/plan/references.hpp"

#include <algorithm>
#include <unordered_set>

#include "schema/attribute_path.hpp"
#include "schema/quoting.hpp"

namespace tfreach::ingest {
namespace {

bool is_root(std::string_view root, std::initializer_list<std::string_view> roots) {
  return std::find(roots.begin(), roots.end(), root) != roots.end();
}

// How many names spell the subject of a traversal with this root.
std::size_t subject_length(std::string_view root) {
  if (root == "self" || root == "caller") return 1;
  return is_root(root, {"data", "ephemeral", "action", "list"}) ? 3 : 2;
}

struct Traversal {
  std::string_view root;
  std::string_view subject;  // without its key
  InstanceKey key;
  AttributePath rest;
};

Traversal split(std::string_view text) {
  std::string_view rest = text;
  Traversal traversal{take_name(rest)};
  for (std::size_t names = subject_length(traversal.root); names > 1 && rest.starts_with('.'); --names) {
    rest.remove_prefix(1);
    take_name(rest);
  }
  traversal.subject = text.substr(0, text.size() - rest.size());
  if (rest.empty()) return traversal;
  // A made-up first name lets the steps be read as an attribute path.
  traversal.rest = parse_attribute_path("_" + std::string(rest));
  traversal.rest.erase(traversal.rest.begin());
  const bool has_instances = !is_root(traversal.root, {"var", "local", "each", "count", "self", "path", "caller"});
  if (has_instances && rest.starts_with('[') && !traversal.rest.empty()) {
    std::visit([&](auto& step) { traversal.key = std::move(step); }, traversal.rest.front());
    traversal.rest.erase(traversal.rest.begin());
  }
  return traversal;
}

// How many prefixes follow the traversal. The run of a keyed module's output stops before the bare call.
std::size_t prefix_count(const Traversal& traversal) {
  const bool is_output = traversal.root == "module" && !traversal.rest.empty();
  return traversal.rest.size() + (has_key(traversal.key) && !is_output ? 1 : 0);
}

bool is_prefix(std::string_view prefix, std::string_view text) {
  return !prefix.empty() && prefix != text && is_within(text, prefix);
}

void add_traversal(Traversal traversal, std::string_view text, BlockArgument& argument) {
  argument.uses_each_value = argument.uses_each_value || traversal.subject == "each.value";
  argument.uses_key = argument.uses_key || traversal.subject == "each.key" || traversal.subject == "count.index";
  argument.terms.push_back({.reference = text});
  if (is_root(traversal.root, {"each", "count", "self", "path", "terraform", "tofu", "caller"})) return;
  if (auto subject = parse_address(traversal.subject)) {
    subject->key = std::move(traversal.key);
    argument.references.push_back({std::move(*subject), std::move(traversal.rest), std::string(text)});
  }
}

}  // namespace

void add_references(const Json& list, bool in_runs, BlockArgument& argument) {
  const auto entries = list.items();
  std::unordered_set<std::string_view> seen;
  for (std::size_t at = 0; at < entries.size(); ++at) {
    const std::string_view text = entries[at].text();
    Traversal traversal = split(text);
    for (std::size_t left = in_runs ? prefix_count(traversal) : 0; left > 0; --left, ++at) {
      if (at + 1 == entries.size() || !is_prefix(entries[at + 1].text(), entries[at].text())) break;
    }
    const bool is_only_run = seen.empty() && at + 1 == entries.size();
    if (is_only_run || seen.insert(text).second) add_traversal(std::move(traversal), text, argument);
  }
}

}  // namespace tfreach::ingest
