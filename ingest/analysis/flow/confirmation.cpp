#include "ingest/analysis/flow/confirmation.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "ingest/analysis/flow/configured.hpp"
#include "ingest/analysis/flow/value_index.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxSources = 64;  // every instance searches all of its sources anew
constexpr std::size_t kShortestIdentifier = 8;

// The strings of a value that lie within a schema path, a line each.
std::string lines_of(Json value, const std::string& path, std::string_view within = "") {
  std::vector<Leaf> leaves;
  collect_strings(value, path, leaves);
  std::string text;
  for (const Leaf& leaf : leaves) {
    if (is_within(schema_path(leaf.path), within))
      text.append(base64_text(leaf.text).value_or(std::string(leaf.text))) += '\n';
  }
  return text;
}

void confirm_argument(const Workspace& workspace, const std::string& argument_text, const std::vector<Flow*>& sources) {
  const auto value_of = [&](const Flow* flow) {
    return attribute_value(workspace.values[flow->producer.instance()], flow->attribute);
  };
  TextIndex identifiers;
  for (const Flow* flow : sources) {
    if (!flow->producer.is_instance()) return;
    const Json value = value_of(flow);
    const bool is_id = value == attribute_value(workspace.values[flow->producer.instance()], "id");
    if (value.is_string() && value.text().size() >= kShortestIdentifier &&
        (is_id || shape_of(value.text()) != Shape::none)) {
      identifiers.add(value.text());
    }
  }
  const std::set<std::string_view> used = whole_names_in(identifiers, argument_text);
  if (used.empty()) return;
  std::map<std::string_view, int> sources_with;
  for (const Flow* flow : sources) {
    for (const std::string_view name : whole_names_in(identifiers, lines_of(value_of(flow), ""))) ++sources_with[name];
  }
  for (Flow* flow : sources) {
    const std::string_view value = value_of(flow).text();
    if (used.contains(value) && sources_with[value] == 1) flow->evidence = Evidence::evaluated;
  }
}

}  // namespace

void confirm_mentions(const Workspace& workspace, InstanceId consumer, std::span<Flow> flows) {
  const auto is_mention = [](const Flow& flow) { return flow.evidence == Evidence::mentioned; };
  if (std::none_of(flows.begin(), flows.end(), is_mention)) return;
  std::map<std::string_view, std::vector<Flow*>> by_argument;
  for (Flow& flow : flows) {
    if (flow.kind == FlowKind::value && !flow.producer.is_node()) by_argument[flow.argument].push_back(&flow);
  }
  for (const auto& [argument, sources] : by_argument) {
    if (sources.size() <= kMaxSources &&
        std::any_of(sources.begin(), sources.end(), [&](const Flow* flow) { return is_mention(*flow); })) {
      confirm_argument(workspace, recorded_lines(workspace.values[consumer], argument), sources);
    }
  }
}

std::string recorded_lines(const InstanceValues& values, std::string_view argument) {
  const std::string root(root_of(argument));
  return lines_of(attribute_value(values, root), root, schema_path(argument));
}

std::set<std::string_view> whole_names_in(const TextIndex& index, std::string_view text) {
  std::set<std::string_view> names;
  for (const TextIndex::Occurrence& found : index.find_in(text)) {
    if (!found.in_longer_name) names.insert(found.value);
  }
  return names;
}

}  // namespace tfreach::ingest
