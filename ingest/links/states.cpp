// Links from a reader of remote state to the workspace that writes that state. Both sides derive the same keys for a
// state; each output then has the key `NAME|STATE`. Keys are digests, so that a reader stores nothing that it has read.
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <utility>

#include "ingest/links/identifiers.hpp"
#include "ingest/links/resource_types.hpp"
#include "ingest/links/state_location.hpp"
#include "ingest/links/survey.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

// Enough that a stale copy still shares one with its source, and few because each costs a row for each output.
constexpr std::size_t kAnchors = 3;

// Rank 0 is for a link stated by hand.
enum Rank { by_backend = 1, by_outputs_in_store, by_anchor_in_store, by_outputs, by_anchor, by_partial_backend };

using Outputs = std::map<std::string_view, Json>;

std::string digest(std::string_view kind, std::string_view scope, std::string_view text) {
  const std::string whole = fmt::format("{}\n{}\n{}", kind, scope, text);
  return fmt::format("{:016x}", XXH3_64bits(whole.data(), whole.size()));
}

// One identifier in one output.
struct Anchor {
  std::string output;
  std::string key;  // as Survey::key_of gives it
};

// What tells a state's outputs from those of the same configuration in another environment.
struct Fingerprint {
  std::string whole;  // every name and identifier; empty if there is no identifier
  std::vector<Anchor> anchors;
};

// A host name counts within one account only, and after every identifier that is unique.
Fingerprint fingerprint_of(const Outputs& outputs, const Survey& survey) {
  Fingerprint fingerprint;
  std::array<std::vector<Anchor>, 3> by_worth;  // the first in its output, the others, host names
  std::string unique;
  std::string hosts;
  for (const auto& output : outputs) {
    const std::string name(output.first);
    unique += name + "\n";
    if (is_secret_name(name)) continue;
    bool is_first = true;
    for_each_string(output.second, [&](std::string_view value) {
      const Shape shape = shape_of(value, name.ends_with("id") || name.ends_with("ids"));
      if (!is_unique(shape) && shape != Shape::host) return;
      std::string key = survey.key_of({"id", std::string(value)});
      if (key.empty()) return;
      (is_unique(shape) ? unique : hosts) += key + "\n";
      std::vector<Anchor>& anchors = by_worth[!is_unique(shape) ? 2 : std::exchange(is_first, false) ? 0 : 1];
      if (anchors.size() < kAnchors) anchors.push_back({name, std::move(key)});
    });
  }
  for (std::vector<Anchor>& anchors : by_worth) {
    for (Anchor& anchor : anchors) {
      if (fingerprint.anchors.size() < kAnchors) fingerprint.anchors.push_back(std::move(anchor));
    }
  }
  if (!fingerprint.anchors.empty()) fingerprint.whole = by_worth[0].empty() ? unique + hosts : unique;
  return fingerprint;
}

std::string key_of(const Anchor& anchor, std::string_view store) {
  return digest("anchor", store, anchor.output + "\n" + anchor.key);
}

// The Terraform workspaces whose state this may be. An export does not say, but is often named after its own.
std::vector<std::string> possible_workspaces(const StateLocation& location, std::string_view name) {
  if (!location.workspace.empty()) return {location.workspace};
  return {"default", location.prefix + std::string(name.substr(name.rfind('/') + 1))};
}

std::vector<std::string> offered_keys(const Draft& draft, const Survey& survey, const StateLocation& location,
                                      const Outputs& outputs) {
  const std::string& name = draft.snapshot.workspace;
  std::vector<std::string> keys{"name:" + name};
  for (const std::string& workspace : possible_workspaces(location, name)) {
    if (location.complete) keys.push_back(digest("backend", location.store, workspace));
    if (!location.complete && !location.file.empty()) keys.push_back(digest("file", location.file, workspace));
  }
  if (!draft.snapshot.lineage.empty() && !draft.configuration.backend) {
    keys.push_back(digest("backend", "local:" + name + ".tfstate", "default"));  // a raw state with a name of its own
  }
  // A workspace whose backend is known is never taken for the writer of some other state.
  if (location.certain && !location.workspace.empty()) return keys;
  const std::string_view store = location.certain ? std::string_view(location.store) : std::string_view();
  const Fingerprint fingerprint = fingerprint_of(outputs, survey);
  if (!fingerprint.whole.empty()) keys.push_back(digest("outputs", store, fingerprint.whole));
  for (const Anchor& anchor : fingerprint.anchors) {
    // Several workspaces may pass one identifier on, but only one manages it.
    if (survey.owned().contains(anchor.key)) keys.push_back(key_of(anchor, store));
  }
  return keys;
}

void offer_state(Draft& draft, const Survey& survey) {
  Snapshot& snapshot = draft.snapshot;
  const std::optional<Backend>& backend = draft.configuration.backend;
  const StateLocation location = locate_state(backend.value_or(Backend{.type = "local"}), snapshot.workspace);
  const bool is_remote = location.store.starts_with("remote:");
  if (location.certain) snapshot.backend = is_remote && location.prefix.empty() ? to_string(location) : location.store;

  Outputs outputs;
  std::map<std::string, NodeId> nodes;
  for (const auto& [name, output] : draft.outputs) {
    outputs.emplace(name, output.value);
    draft.add_node({.kind = NodeKind::output, .name = name},
                   has_input(snapshot, Origin::plan) ? Origin::plan : Origin::state);
  }
  for (NodeId id = 0; id < snapshot.nodes.size(); ++id) {
    const Address& address = snapshot.nodes[id].address;
    if (address.kind == NodeKind::output && address.module.empty()) nodes.emplace(address.name, id);
  }
  if (snapshot.nodes.empty()) return;
  // The state itself has no node, so any stands for it.
  const auto first = std::min_element(snapshot.nodes.begin(), snapshot.nodes.end(),
                                      [](const Node& a, const Node& b) { return a.address < b.address; });
  const FlowEnd whole{FlowEnd::Kind::node, static_cast<NodeId>(first - snapshot.nodes.begin())};
  for (const std::string& key : offered_keys(draft, survey, location, outputs)) {
    snapshot.offers.push_back({key, whole, ""});
    for (const auto& [name, node] : nodes) {
      snapshot.offers.push_back({name + "|" + key, {FlowEnd::Kind::node, node}, with_name("outputs", name)});
    }
  }
}

// The wants for the state itself, from which those for its outputs follow.
std::vector<Want> wanted_state(const StateLocation& location, const Fingerprint& fingerprint) {
  std::vector<Want> wants;
  const auto add = [&](std::string key, const char* evidence, Rank rank) {
    wants.push_back({.key = std::move(key), .kind = "state", .evidence = evidence, .rank = rank});
  };
  const auto add_by_values = [&](std::string_view store, Rank whole, Rank anchored) {
    add(digest("outputs", store, fingerprint.whole), "same outputs", whole);
    for (const Anchor& anchor : fingerprint.anchors) add(key_of(anchor, store), "identifier in an output", anchored);
  };
  add(digest("backend", location.store, location.workspace), "backend", by_backend);
  if (!fingerprint.whole.empty()) {
    add_by_values(location.store, by_outputs_in_store, by_anchor_in_store);
    add_by_values("", by_outputs, by_anchor);
  } else if (!location.file.empty()) {
    // With identifiers to compare, the same file name in an unknown bucket would only be a guess against them.
    add(digest("file", location.file, location.workspace), "partial backend", by_partial_backend);
  }
  return wants;
}

// Each output that the workspace uses, by the reader's path to it.
std::map<std::string, std::string> used_outputs(const Address& reader, const Usage& usage, const Outputs& outputs) {
  std::map<std::string, std::string> used;
  const auto add_all = [&](std::string_view attribute) {
    for (const auto& output : outputs) used.emplace(with_name(attribute, output.first), output.first);
  };
  for (const std::string& path : usage.paths) {
    const std::string_view root = path.empty() ? outputs_attribute(reader) : root_of(path);
    if (root != outputs_attribute(reader) && root != "nonsensitive_values") continue;
    const AttributePath steps = parse_attribute_path(path);
    const std::string* name = steps.size() > 1 ? std::get_if<std::string>(&steps[1]) : nullptr;
    if (name == nullptr) {
      add_all(root);
    } else {
      used.emplace(with_name(root, *name), *name);
    }
  }
  if (used.empty()) add_all(outputs_attribute(reader));
  return used;
}

void want_state(Draft& draft, const Survey& survey, InstanceId id) {
  Instance& reader = draft.snapshot.instances[id];
  const Json& values = known_values(draft.values[id]);
  const StateLocation location = locate_state(backend_read_by(reader.address.type, values), draft.snapshot.workspace);
  reader.attributes.push_back({"config", to_string(location), AttributeRole::held});

  Outputs outputs;
  for (const JsonMember& output : read_outputs(reader.address, values).members())
    outputs.emplace(output.key, output.value);
  const auto used = used_outputs(reader.address, survey.usage_of(id), outputs);
  for (Want& state : wanted_state(location, fingerprint_of(outputs, survey))) {
    state.consumer = id;
    for (const auto& [path, name] : used) {
      draft.snapshot.wants.push_back({name + "|" + state.key, id, path, "remote_state", state.evidence, state.rank});
    }
    draft.snapshot.wants.push_back(std::move(state));
  }
}

}  // namespace

void link_states(Draft& draft, const Survey& survey) {
  offer_state(draft, survey);
  for (InstanceId id = 0; id < draft.snapshot.instances.size(); ++id) {
    if (is_state_reader(draft.snapshot.instances[id].address)) want_state(draft, survey, id);
  }
}

}  // namespace tfreach::ingest
