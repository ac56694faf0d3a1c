#include "cli/blast/given_plans.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/terminal.hpp"
#include "ingest/pipeline.hpp"
#include "schema/error.hpp"
#include "store/facts.hpp"

namespace tfreach::cli {
namespace {

// A shell turns `--plan plans/*.json` into one value of the option, and more words after it.
std::vector<std::string> paths_of_plans(const Invocation& invocation) {
  const std::vector<std::string>& more = invocation.texts("SUBJECT");
  const auto is_path = [](const std::string& word) {
    std::error_code ignored;
    return std::filesystem::exists(word, ignored);
  };
  const auto subject = std::ranges::find_if_not(more, is_path);
  if (subject != more.end() || invocation.flag("--action") || invocation.flag("--attribute")) {
    throw Error(ErrorCode::usage, "--plan gives the changes itself, so it takes no subject, --action or --attribute." +
                                      (subject != more.end() ? fmt::format(" There is no file {}.", *subject) : ""));
  }
  std::vector<std::string> paths = invocation.texts("--plan");
  paths.insert(paths.end(), more.begin(), more.end());
  return paths;
}

}  // namespace

std::vector<GivenPlan> read_plans(Invocation& invocation, std::vector<std::string>& notes) {
  if (!invocation.flag("--plan")) return {};
  const std::vector<std::string> paths = paths_of_plans(invocation);
  const std::vector<std::string>& names = invocation.texts("--workspace");
  const ProviderFacts facts = store::provider_facts(invocation.session().database());
  // Nothing of a plan is stored, and a look-up may search by a value that is no identifier.
  const ingest::ReadOptions options{.kept = Kept::values};
  std::vector<GivenPlan> plans;
  if (names.size() > 1 && names.size() == paths.size()) {
    for (std::size_t at = 0; at < paths.size(); ++at)
      plans.push_back({paths[at], ingest::read_workspace(std::vector{paths[at]}, options, facts, notes), names[at]});
    return plans;
  }
  std::vector<ingest::WorkspaceFiles> found = ingest::discover(paths, {.max_size = options.max_size}).workspaces;
  // A checkout with plans in it has root modules without one too.
  if (found.size() > 1) std::erase_if(found, [](const ingest::WorkspaceFiles& files) { return files.exports.empty(); });
  if (found.empty()) throw Error(ErrorCode::input, fmt::format("{}: expected a plan, and found none", paths.front()));
  if (found.size() > 1 && !names.empty()) {
    throw Error(ErrorCode::usage,
                fmt::format("there are {}. Give a --plan and a --workspace for each, or no --workspace.",
                            counted(found.size(), "plan")));
  }
  for (const ingest::WorkspaceFiles& files : found) {
    plans.push_back({files.exports.empty() ? files.name : files.exports.front().path,
                     ingest::read_unless_known(files, options, facts, "", notes).snapshot.value(),
                     invocation.text("--workspace")});
  }
  return plans;
}

}  // namespace tfreach::cli
