#include "ingest/analysis/secrets/marked_values.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <unordered_set>
#include <variant>

#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/analysis/secrets/secret_reads.hpp"

namespace tfreach::ingest {
namespace {

bool is_root_variable(const Address& address) { return address.kind == NodeKind::variable && address.module.empty(); }

// What the marked value is called: the innermost name on its path that is a secret's, or else the last.
std::string_view name_of_mark(const MarkedValue& marked) {
  std::string_view called = marked.origin.type.empty() ? std::string_view(marked.origin.name) : std::string_view();
  for (const PathStep& step : marked.path) {
    const auto* name = std::get_if<std::string>(&step);
    if (name != nullptr && (is_secret_name(*name) || !is_secret_name(called))) called = *name;
  }
  return called;
}

class MarkReader {
 public:
  MarkReader(const Workspace& workspace, ValueJudge& judge)
      : workspace_(workspace),
        judge_(judge),
        reads_(workspace, [this](NodeId node, const AttributePath&) { return unseen_variables_.contains(node); }) {
    for (NodeId node{}; node < workspace.blocks.size(); ++node) {
      if (is_root_variable(workspace.address(node))) add_variable(node);
    }
    for (InstanceId id{}; id < workspace.instances.size() && !unseen_variables_.empty(); ++id) add_explained(id);
  }

  void add(const MarkedValue& marked) {
    const Address& origin = marked.origin;
    if (origin.kind == NodeKind::variable) return judge_.add_secret(marked.value);
    const std::string path = to_string(marked.path);
    if (comes_from_unseen_variable(marked, path)) return judge_.add_secret(marked.value);
    const std::optional<InstanceId> instance = origin.type.empty() ? std::nullopt : workspace_.find_instance(origin);
    if (!instance) return judge_.add_suspect(name_of_mark(marked), marked.value, Suspicion::marked);
    const InstanceValues& values = workspace_.values[*instance];
    if (is_state_reader(origin) && marked.value.is_object()) return add_outputs(marked.value, values.known());
    if (is_generated_secret(origin, values.known())) return judge_.add_secret(marked.value);
    judge_.add_suspect(name_of_mark(marked), marked.value, suspicion_at(origin.type, root_of(path), values));
  }

 private:
  void add_variable(NodeId node) {
    const Declaration* declaration = workspace_.declaration(node);
    if (declaration == nullptr || !declaration->sensitive) return;
    const auto given = workspace_.variables.find(workspace_.address(node).name);
    if (given != workspace_.variables.end()) judge_.add_secret(given->second);
    // Without a plan, the value may have come from the environment, whatever the files say.
    if (!has_input(workspace_, Origin::plan)) unseen_variables_.insert(node);
  }

  // One local may gather a sensitive variable and an id, and references do not tell which of them an argument takes.
  void add_explained(InstanceId id) {
    const Address& address = workspace_.instances[id].address;
    const Json& values = workspace_.values[id].known();
    const auto add_text = [&](std::string_view text) {
      if (!text.empty()) explained_.insert(text);
    };
    if (address.kind == NodeKind::resource) {
      if (shape_of(values["id"].text()) == Shape::prefixed_id) add_text(values["id"].text());
    } else if (is_state_reader(address)) {
      for_each_string(read_outputs(address, values), add_text);
    } else {
      for (const std::string_view payload : names_under(Convention::payload, address.type))
        add_text(values[payload].text());
    }
  }

  // Such a value is a secret even if it looks like a host name, and only the source can tell.
  bool comes_from_unseen_variable(const MarkedValue& marked, const std::string& path) {
    const Address& origin = marked.origin;
    if (unseen_variables_.empty() || origin.type.empty() || explained_.contains(marked.value.text())) return false;
    const std::optional<NodeId> node = workspace_.find_node(without_keys(origin));
    return node && reads_.any_at(*node, path);
  }

  // `tfe_outputs` marks all that it reads, and repeats the outputs that their workspace does not mark.
  void add_outputs(const Json& outputs, const Json& reader) {
    for (const auto& [name, value] : outputs.members()) {
      const bool is_clear = reader["nonsensitive_values"][name] == value;
      judge_.add_suspect(name, value, is_clear ? Suspicion::in_clear_store : Suspicion::marked);
    }
  }

  static Suspicion suspicion_at(std::string_view type, std::string_view attribute, const InstanceValues& values) {
    const auto is_secret_in = [&](const Json& object) {
      return is_secret_payload(type, attribute, object["type"].text());
    };
    if ((!values.before.is_null() && is_secret_in(values.before)) ||
        (!values.after.is_null() && is_secret_in(values.after))) {
      return Suspicion::in_secret_store;
    }
    return follows(Convention::secret_payload, attribute, type) ? Suspicion::in_clear_store : Suspicion::marked;
  }

  const Workspace& workspace_;
  ValueJudge& judge_;
  std::set<NodeId> unseen_variables_;               // sensitive, and with a value that no input is sure to give
  std::unordered_set<std::string_view> explained_;  // drawn by a provider, or read from elsewhere
  SecretReads reads_;
};

}  // namespace

void add_marked_values(const Workspace& workspace, ValueJudge& judge) {
  MarkReader reader(workspace, judge);
  for (const MarkedValue& marked : workspace.marked_values) reader.add(marked);
}

std::set<BlockAttribute> places_of(const Suspects& values, const Workspace& workspace) {
  std::set<BlockAttribute> places;
  if (values.empty()) return places;
  for (const MarkedValue& marked : workspace.marked_values) {
    bool holds_one = false;
    for_each_string(marked.value, [&](std::string_view text) { holds_one = holds_one || values.contains(text); });
    const std::optional<NodeId> node = holds_one ? workspace.find_node(without_keys(marked.origin)) : std::nullopt;
    if (node) places.emplace(*node, root_of(to_string(marked.path)));
  }
  return places;
}

}  // namespace tfreach::ingest
