// Links from a reader of remote state to the workspace that writes that state. Both sides derive the same keys for a
// state. Keys are digests, so that a reader stores nothing that it has read.
#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "ingest/analysis/identity/attribute_names.hpp"
#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/analysis/links/context.hpp"
#include "ingest/analysis/links/state_keys.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

// Enough that a stale copy still shares one with its source, and few because each costs a reader a row for each output.
constexpr std::size_t kAnchors = 3;

// Rank 0 is for a link stated by hand.
enum Rank { by_backend = 1, by_outputs_in_store, by_anchor_in_store, by_outputs, by_anchor, by_partial_backend };

using Outputs = std::map<std::string_view, Json>;

// One identifier in one output.
struct Anchor {
  std::string output;
  std::string key;  // as LinkContext::key_of gives it
};

// What tells a state's outputs from those of the same configuration in another environment.
struct Fingerprint {
  std::string names;  // of the outputs
  std::string whole;  // every name and identifier; empty if there is no identifier
  std::vector<Anchor> anchors;
};

// A host name counts within one account only, and after every identifier that is unique.
Fingerprint fingerprint_of(const Outputs& outputs, const LinkContext& context) {
  Fingerprint fingerprint;
  std::array<std::vector<Anchor>, 3> by_worth;  // the first in its output, the others, host names
  std::string unique;
  std::string hosts;
  for (const auto& output : outputs) {
    const std::string name(output.first);
    fingerprint.names += name + "\n";
    unique += name + "\n";
    if (is_secret_name(name)) continue;
    bool is_first = true;
    for_each_string(output.second, [&](std::string_view value) {
      const Shape shape = shape_of(value, meaning_of(name).id);
      if ((!is_unique(shape) && shape != Shape::host) || context.secrets().holds_value(value)) return;
      std::string key = context.key_of({"id", std::string(value)});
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

std::string anchor_key(const Anchor& anchor, std::string_view store) {
  return state_digest("anchor", store, anchor.output + "\n" + anchor.key);
}

// Many buckets hold a `terraform.tfstate`, so the outputs' names must agree too.
std::string file_key_of(const StateLocation& location, const Fingerprint& fingerprint) {
  return state_digest("file", location.file + "#" + location.workspace, fingerprint.names);
}

// Its backend, with its CLI workspace where an input says it.
Backend own_backend(const Workspace& workspace) {
  Backend backend = workspace.configuration.backend.value_or(Backend{.type = "local"});
  if (workspace.terraform_workspace && workspace.configuration.backend)
    backend.settings.try_emplace(kWorkspaceSetting, *workspace.terraform_workspace);
  return backend;
}

// Only a saved plan names its CLI workspace, but an export is often named after it: `net@prod`, or `net/prod`.
std::vector<std::string> possible_workspaces(const Workspace& workspace, const Backend& backend) {
  const auto known = backend.settings.find(kWorkspaceSetting);
  if (known != backend.settings.end() && !known->second.empty()) return {known->second};
  const std::string& name = workspace.name;
  const std::size_t mark = name.find_last_of("/@");
  const std::string last = name.substr(mark + 1);
  if (backend.type != "local") return {"default", last};
  return {workspace.terraform_workspace.value_or(mark != std::string::npos && name[mark] == '@' ? last : "default")};
}

// The directory that a workspace's name stands for: `net` for `net@prod`.
std::string directory_in_name(const std::string& name) {
  const std::size_t mark = name.find_last_of("/@");
  return mark != std::string::npos && name[mark] == '@' ? name.substr(0, mark) : name;
}

// The states that this may be.
std::vector<StateLocation> possible_states(const Workspace& workspace, const Backend& backend) {
  std::vector<StateLocation> states;
  for (const std::string& selected : possible_workspaces(workspace, backend))
    states.push_back(locate_state(in_workspace(backend, selected), directory_in_name(workspace.name)));
  if (backend.type != "local") return states;
  states.push_back(locate_state(backend, workspace.name));
  const Backend selected = in_workspace(backend, possible_workspaces(workspace, backend).front());
  states.push_back(locate_state(selected, local_directory(workspace)));
  return states;
}

// The keys that a reader can have without having read anything.
std::set<std::string> keys_of_own_location(const Workspace& workspace, const Backend& backend) {
  std::set<std::string> keys{"name:" + workspace.name};
  for (const StateLocation& state : possible_states(workspace, backend)) {
    if (state.complete) keys.insert(key_of(state));
    if (state.complete && !state.former_store.empty())
      keys.insert(key_of(StateLocation{.store = state.former_store, .workspace = state.workspace}));
  }
  // A state with no source has only its name to say where it is.
  if (!workspace.configuration.backend && !has_input(workspace, Origin::source)) return keys;
  std::vector<std::string> selected = possible_workspaces(workspace, backend);
  if (selected.size() > 1) {
    // A `cloud` block with tags has no `default`, and its workspaces are usually named `DIRECTORY-ENVIRONMENT`.
    selected.back() = backend.type == "cloud" ? selected.back() + "-" + kUnknownSetting : kUnknownSetting;
  }
  const std::vector<std::string> patterns = patterns_of_writer(backend, local_directory(workspace), selected);
  keys.insert(patterns.begin(), patterns.end());
  return keys;
}

// A remote state that the workspace reads.
struct ReadState {
  InstanceId reader;
  Outputs outputs;
  Fingerprint fingerprint;
};

std::vector<std::string> keys_of_own_state(const Workspace& workspace, const LinkContext& context,
                                           const StateLocation& location, const Outputs& outputs,
                                           const std::vector<ReadState>& read) {
  const std::string& name = workspace.name;
  const Fingerprint fingerprint = fingerprint_of(outputs, context);
  std::vector<std::string> keys;
  for (const StateLocation& state : possible_states(workspace, own_backend(workspace))) {
    if (!state.complete && !state.file.empty()) keys.push_back(file_key_of(state, fingerprint));
  }
  // A raw state with a name of its own is that local file, or a copy from a bucket.
  if (!workspace.lineage.empty() && !workspace.configuration.backend) {
    keys.push_back(key_of(StateLocation{.store = "local:" + name + ".tfstate"}));
    keys.push_back(file_key_of({.workspace = "default", .file = "s3:" + name + ".tfstate"}, fingerprint));
  }
  // A workspace whose backend is known is never taken for the writer of some other state.
  if (location.certain && !location.workspace.empty()) return keys;
  const std::string_view store = location.certain ? std::string_view(location.store) : std::string_view();
  const bool passes_on = std::any_of(
      read.begin(), read.end(), [&](const ReadState& state) { return state.fingerprint.whole == fingerprint.whole; });
  if (!fingerprint.whole.empty() && !passes_on) keys.push_back(state_digest("outputs", store, fingerprint.whole));
  for (const Anchor& anchor : fingerprint.anchors) {
    // Several workspaces may pass one identifier on, but only one manages it.
    if (context.owned().contains(anchor.key)) keys.push_back(anchor_key(anchor, store));
  }
  return keys;
}

void add_own_state(const Workspace& workspace, const LinkContext& context, const std::vector<ReadState>& read,
                   LinkKeys& keys) {
  const Backend backend = own_backend(workspace);
  const StateLocation location = locate_state(backend, workspace.name);
  keys.backend = stored_backend(location);
  if (workspace.blocks.empty()) return;

  Outputs outputs;
  for (const auto& [name, output] : workspace.outputs) outputs.emplace(name, output.value);
  for (const std::string& key : keys_of_own_location(workspace, backend)) keys.producer_keys.push_back({key});
  for (const std::string& key : keys_of_own_state(workspace, context, location, outputs, read))
    keys.producer_keys.push_back({key});
}

void add_own_outputs(const Workspace& workspace, LinkKeys& keys) {
  for (NodeId id{}; id < workspace.blocks.size(); ++id) {
    const Address& address = workspace.address(id);
    if (address.kind != NodeKind::output || !address.module.empty()) continue;
    for (const std::string& name : {address.name, std::string(kEveryOutput)})
      keys.producer_keys.push_back({.producer = id, .attribute = with_name("outputs", address.name), .output = name});
  }
}

// The keys for the state itself, which the reader repeats for each output that it uses.
std::vector<ConsumerKey> keys_of_read_state(const StateLocation& location, const Fingerprint& fingerprint) {
  std::vector<ConsumerKey> keys;
  const auto add = [&](std::string key, LinkEvidence evidence, Rank rank) {
    keys.push_back({.key = std::move(key), .evidence = evidence, .rank = rank});
  };
  const auto add_by_values = [&](std::string_view store, Rank whole, Rank anchored) {
    add(state_digest("outputs", store, fingerprint.whole), LinkEvidence::same_outputs, whole);
    for (const Anchor& anchor : fingerprint.anchors)
      add(anchor_key(anchor, store), LinkEvidence::identifier_in_output, anchored);
  };
  add(key_of(location), LinkEvidence::backend, by_backend);
  if (!fingerprint.whole.empty()) {
    add_by_values(location.store, by_outputs_in_store, by_anchor_in_store);
    add_by_values("", by_outputs, by_anchor);
  } else if (!location.file.empty()) {
    // With identifiers to compare, the same file name in an unknown bucket would only be a guess against them.
    add(file_key_of(location, fingerprint), LinkEvidence::partial_backend, by_partial_backend);
  }
  return keys;
}

struct UsedOutput {
  std::string name;
  bool by_name = false;  // and not only as one of all
};

// Each output that the workspace uses, by the reader's path to it.
std::map<std::string, UsedOutput> used_outputs(const Address& reader, const Usage& usage, const Outputs& outputs) {
  std::map<std::string, UsedOutput> used;
  const auto add_all = [&](std::string_view attribute) {
    for (const auto& output : outputs)
      used.emplace(with_name(attribute, output.first), UsedOutput{std::string(output.first)});
  };
  for (const std::string& path : usage.paths) {
    const std::string_view root = path.empty() ? outputs_attribute(reader) : root_of(path);
    if (root != outputs_attribute(reader) && root != "nonsensitive_values") continue;
    const AttributePath steps = parse_attribute_path(path);
    const std::string* name = steps.size() > 1 ? std::get_if<std::string>(&steps[1]) : nullptr;
    if (name == nullptr) {
      add_all(root);
    } else {
      used[with_name(root, *name)] = {*name, true};
    }
  }
  if (used.empty()) add_all(outputs_attribute(reader));
  return used;
}

// Whether the workspace can do without the output: it has a default, or it planned while there was no such output.
bool is_optional(const Workspace& workspace, const ReadState& state, const UsedOutput& output) {
  const Json& values = workspace.values[state.reader].before;
  return !output.by_name || values["defaults"].find(output.name) != nullptr ||
         (!values.is_null() && !state.outputs.contains(output.name) && !workspace.errored);
}

void add_read_state(const Workspace& workspace, const LinkContext& context, const ReadState& read, LinkKeys& keys) {
  const InstanceId id = read.reader;
  const RecordedInstance& reader = workspace.instances[id];
  const Json& values = workspace.values[id].known();
  const StateLocation location = locate_state(backend_read_by(reader.address.type, values), local_directory(workspace));
  keys.states_read.emplace_back(id, to_string(location));

  const auto used = used_outputs(reader.address, context.usage_of(id), read.outputs);
  for (ConsumerKey& state : keys_of_read_state(location, read.fingerprint)) {
    state.consumer = id;
    for (const auto& [path, output] : used) {
      keys.consumer_keys.push_back({state.key, id, path, state.kind, state.evidence, state.rank, output.name,
                                    is_optional(workspace, read, output)});
    }
    keys.consumer_keys.push_back(std::move(state));
  }
}

std::vector<ReadState> read_states(const Workspace& workspace, const LinkContext& context) {
  std::vector<ReadState> states;
  for (InstanceId id{}; id < workspace.instances.size(); ++id) {
    const Address& address = workspace.instances[id].address;
    if (!is_state_reader(address)) continue;
    const Json& values = workspace.values[id].known();
    ReadState& state = states.emplace_back();
    state.reader = id;
    for (const JsonMember& output : read_outputs(address, values).members()) state.outputs[output.key] = output.value;
    state.fingerprint = fingerprint_of(state.outputs, context);
  }
  return states;
}

}  // namespace

std::string local_directory(const Workspace& workspace) {
  const std::string named = directory_in_name(workspace.name);
  // With `ingest --root` the name starts further out, and so tells apart two trees that are laid out alike.
  const bool name_says_more = workspace.root.empty() || workspace.root == "." || named.ends_with("/" + workspace.root);
  return name_says_more ? named : workspace.root;
}

void link_states(const Workspace& workspace, const LinkContext& context, LinkKeys& keys) {
  const std::vector<ReadState> read = read_states(workspace, context);
  add_own_state(workspace, context, read, keys);
  add_own_outputs(workspace, keys);
  for (const ReadState& state : read) add_read_state(workspace, context, state, keys);
}

}  // namespace tfreach::ingest
