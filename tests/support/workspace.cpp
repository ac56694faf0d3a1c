#include "tests/support/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "ingest/pipeline.hpp"
#include "schema/quoting.hpp"
#include "tests/support/temporary_folder.hpp"

namespace tfreach::test {
namespace {

std::string state_of(const TestWorkspace& input) {
  std::vector<std::string> resources;
  for (const Object& object : input.objects) {
    if (object.values == "null") continue;
    resources.push_back(fmt::format(R"({{"address": {}, "values": {}, "sensitive_values": {}, "depends_on": {}}})",
                                    quote_hcl(object.address), object.values, object.sensitive, object.depends_on));
  }
  return fmt::format(R"({{"format_version": "1.0", "terraform_version": "{}", "checks": {}, )"
                     R"("values": {{"outputs": {}, "root_module": {{"resources": [{}]}}}}}})",
                     input.terraform_version, input.checks, input.outputs, fmt::join(resources, ","));
}

std::string plan_of(const TestWorkspace& input) {
  std::vector<std::string> changes;
  changes.reserve(input.objects.size());
  for (const Object& object : input.objects) {
    changes.push_back(fmt::format(
        R"({{"address": {0}, "previous_address": {1}, "change": {{"actions": {2}, "before": {3}, "after": {4}, )"
        R"("after_unknown": {5}, "before_sensitive": {6}, "after_sensitive": {6}}}}})",
        quote_hcl(object.address), quote_hcl(object.previous_address),
        object.actions.empty() ? R"(["no-op"])" : object.actions, object.values,
        object.after.empty() ? object.values : object.after, object.after_unknown, object.sensitive));
  }
  return fmt::format(R"({{"format_version": "1.2", "terraform_version": "{}", "complete": true, "checks": {}, )"
                     R"("resource_changes": [{}], "prior_state": {}}})",
                     input.terraform_version, input.checks, fmt::join(changes, ","), state_of(input));
}

ingest::WorkspaceFiles write_files(const TestWorkspace& input, const std::filesystem::path& folder) {
  std::map<std::string, std::string> files = input.files;
  if (!input.hcl.empty()) files["main.tf"] = input.hcl;
  const auto is_planned = [](const Object& object) {
    return !object.actions.empty() || !object.previous_address.empty();
  };
  if (std::any_of(input.objects.begin(), input.objects.end(), is_planned)) {
    files["plan.json"] = plan_of(input);
  } else if (!input.objects.empty()) {
    files["state.json"] = state_of(input);
  }
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text;
  }
  return ingest::discover({folder.string()}, {.workspace = "test"}).workspaces.at(0);
}

std::string name_of(const FlowEnd& end, const Snapshot& snapshot) {
  if (end.is_wide_value()) return snapshot.wide_values[end.wide_value()];
  return to_string(end.is_node() ? snapshot.nodes[end.node()].address : snapshot.instances[end.instance()].address);
}

}  // namespace

ingest::Workspace TestWorkspace::read() const { return read_in(TemporaryFolder().path()); }

ingest::Workspace TestWorkspace::read_in(const std::filesystem::path& folder) const {
  std::vector<std::string> notices;
  return ingest::read_inputs(write_files(*this, folder), {.kept = kept}, notices).workspace;
}

Snapshot TestWorkspace::snapshot() const {
  const TemporaryFolder folder;
  std::vector<std::string> notices;
  return ingest::read_workspace(write_files(*this, folder.path()), {.kept = kept}, notices);
}

std::vector<std::string> flows_of(const Snapshot& snapshot) {
  std::vector<std::string> lines;
  for (const Flow& flow : snapshot.flows) {
    const std::string consumer = name_of(flow.consumer, snapshot);
    const std::string producer = name_of(flow.producer, snapshot);
    std::vector<std::string_view> words{consumer, flow.argument, "<-", producer, flow.attribute};
    if (flow.kind != FlowKind::value) words.push_back(enum_name(flow.kind));
    if (flow.evidence != Evidence::evaluated) words.push_back(enum_name(flow.evidence));
    if (flow.lossy) words.emplace_back("lossy");
    if (flow.unknown_only) words.emplace_back("unknown_only");
    std::erase(words, "");
    lines.push_back(fmt::to_string(fmt::join(words, " ")));
  }
  std::sort(lines.begin(), lines.end());
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return lines;
}

}  // namespace tfreach::test
