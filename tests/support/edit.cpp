#include "tests/support/edit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ingest/analysis/preview/workspace_plan.hpp"
#include "tests/support/temporary_folder.hpp"

namespace tfreach::test {
namespace {

struct NoNeighbours final : ingest::Neighbours {
  std::string producer_of(const Address* /*reader*/, const ingest::Backend& /*backend*/) override { return ""; }
  std::string producer_of(const ingest::Dependency& /*dependency*/) override { return ""; }
  bool is_guessed(const Address& /*reader*/) override { return false; }
  std::optional<ingest::Value> outputs_of(const std::string& /*producer*/, ingest::Tree /*tree*/) override {
    return std::nullopt;
  }
  std::vector<std::pair<std::string, ingest::Value>> found_anew(const Address& /*reader*/) override { return {}; }
};

ingest::StoredWorkspace stored_of(const TestWorkspace& base) {
  ingest::StoredWorkspace stored{!base.objects.empty(), base.terraform_version};
  if (!stored.has_state) return stored;
  Snapshot snapshot = base.snapshot();
  for (const Node& node : snapshot.nodes) {
    if (!node.requirement.empty()) stored.requirements.emplace(node.address.type, node.requirement);
  }
  std::erase_if(snapshot.instances, [](const Instance& instance) { return !instance.in_state; });
  stored.instances = std::move(snapshot.instances);
  return stored;
}

std::string with_doubt(const std::string& line, std::optional<Doubt> doubt) {
  return doubt ? fmt::format("{} ({})", line, enum_name(*doubt)) : line;
}

}  // namespace

PredictedPlan TestEdit::predict() const {
  TestWorkspace edited{.hcl = hcl, .files = files};
  edited.files.insert(base.files.begin(), base.files.end());
  std::erase_if(edited.files, [](const auto& file) { return file.second.empty(); });
  const TemporaryFolder base_folder;
  const TemporaryFolder edited_folder;
  const ingest::Workspace before = TestWorkspace{.hcl = base.hcl, .files = base.files}.read_in(base_folder.path());
  const ingest::Workspace after = edited.read_in(edited_folder.path());
  TestWorkspace ingested = base;
  if (!stored_from.empty()) ingested.hcl = stored_from;
  const ingest::StoredWorkspace stored = stored_of(ingested);
  static const ProviderFacts kFacts;
  const std::string name = "test";
  NoNeighbours neighbours;
  ingest::Symbols symbols;
  ingest::Influences influences;
  return ingest::WorkspacePlan({name, &before, after, stored, kFacts, neighbours, symbols, influences}).predict();
}

std::vector<std::string> actions_of(const PredictedPlan& plan) {
  std::vector<std::string> lines;
  for (const PredictedInstance& instance : plan.instances) {
    std::string line = fmt::format("{} {}", instance.action.word(), to_string(instance.address));
    if (instance.previous_address) line += " from " + to_string(*instance.previous_address);
    if (instance.importing) line += " importing";
    lines.push_back(with_doubt(line, instance.doubt));
  }
  std::ranges::sort(lines);
  return lines;
}

std::vector<std::string> failures_of(const PredictedPlan& plan) {
  std::vector<std::string> lines;
  for (const PredictedFailure& failure : plan.failures) {
    const std::string line = fmt::format("{}:{} {}", failure.place.file, failure.place.line, enum_name(failure.reason));
    lines.push_back(with_doubt(failure.detail.empty() ? line : line + ' ' + failure.detail, failure.doubt));
  }
  std::ranges::sort(lines);
  return lines;
}

}  // namespace tfreach::test
