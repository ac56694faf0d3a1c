#include "ingest/analysis/flow/confirmation.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "ingest/analysis/flow/settings.hpp"
#include "ingest/analysis/flow/value_index.hpp"
#include "ingest/analysis/identity/identifiers.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxSources = 64;  // each is compared with every other
constexpr std::size_t kShortestIdentifier = 8;

bool stands_in(std::string_view text, std::string_view value) {
  const auto continues = [&](std::size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '-' || text[at] == '_');
  };
  for (auto at = text.find(value); at != std::string_view::npos; at = text.find(value, at + 1)) {
    if ((at == 0 || !continues(at - 1)) && !continues(at + value.size())) return true;
  }
  return false;
}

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

void confirm_argument(const Workspace& workspace, const std::string& held, const std::vector<Flow*>& sources) {
  std::vector<std::string> offered;
  for (const Flow* flow : sources) {
    if (!flow->producer.is_instance()) return;
    offered.push_back(lines_of(attribute_value(workspace.values[flow->producer.instance()], flow->attribute), ""));
  }
  for (Flow* flow : sources) {
    const InstanceValues& producer = workspace.values[flow->producer.instance()];
    const Json json = attribute_value(producer, flow->attribute);
    const std::string_view value = json.is_string() ? json.text() : "";
    const auto has_it = [&](const std::string& text) { return stands_in(text, value); };
    if (value.size() >= kShortestIdentifier &&
        (value == attribute_value(producer, "id").text() || shape_of(value) != Shape::none) && has_it(held) &&
        std::count_if(offered.begin(), offered.end(), has_it) == 1) {
      flow->evidence = Evidence::evaluated;
    }
  }
}

}  // namespace

void confirm_mentions(const Workspace& workspace, InstanceId consumer, std::span<Flow> flows) {
  const auto is_mention = [](const Flow& flow) { return flow.evidence == Evidence::mentioned; };
  if (std::none_of(flows.begin(), flows.end(), is_mention)) return;
  std::map<std::string_view, std::vector<Flow*>> by_argument;
  for (Flow& flow : flows) {
    if (flow.kind == FlowKind::value) by_argument[flow.argument].push_back(&flow);
  }
  for (const auto& [argument, sources] : by_argument) {
    if (sources.size() <= kMaxSources &&
        std::any_of(sources.begin(), sources.end(), [&](const Flow* flow) { return is_mention(*flow); })) {
      // The blocks of a set are not in the order in which they were written.
      const std::string root(root_of(argument));
      confirm_argument(
          workspace, lines_of(attribute_value(workspace.values[consumer], root), root, schema_path(argument)), sources);
    }
  }
}

}  // namespace tfreach::ingest
