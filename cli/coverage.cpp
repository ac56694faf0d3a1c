#include "cli/coverage.hpp"

#include <fmt/core.h>

#include <map>

#include "cli/terminal.hpp"
#include "query/coverage.hpp"
#include "query/json.hpp"
#include "query/links/links.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

// One sentence for each message, after the workspaces that it is about: a fleet mostly shares them.
std::vector<std::string> by_message(const query::Table& table) {
  std::map<std::string, std::vector<std::string>> workspaces;
  for (const query::Row row : table) workspaces[row["message"].text()].push_back(row["workspace"].text());
  std::vector<std::string> sentences;
  sentences.reserve(workspaces.size());
  for (const auto& [message, names] : workspaces) sentences.push_back(fmt::format("{}: {}", some_of(names), message));
  return sentences;
}

// Such a reader may be reading any workspace, so it limits answers that never reach its own.
std::string loose_reader_limit(const query::Table& readers) {
  std::vector<std::string> names;
  for (const query::Row row : readers) names.push_back(row["workspace"].text() + ':' + row["address"].text());
  return fmt::format("No producer is known for {}, so links from other workspaces may be missing: see `tfreach link`.",
                     listed(names, readers[0]["total"].integer()));
}

}  // namespace

void add_coverage(Answer& answer, query::Session& session, const std::vector<std::string>& workspaces,
                  std::vector<std::string> limits) {
  constexpr std::size_t kMostWarnings = 10;
  const query::Coverage coverage = query::coverage_of(session, workspaces);
  if (coverage.workspaces_in_store == 0) limits.emplace_back("The store holds no workspace.");
  for (std::string& gap : by_message(coverage.gaps)) limits.push_back(std::move(gap));
  if (const query::Table loose = query::loose_readers(session, coverage.workspaces.texts("workspace"));
      !loose.empty()) {
    limits.push_back(loose_reader_limit(loose));
  }

  answer.context.emplace_back("coverage", query::json_object({{"workspaces", query::json_array(coverage.workspaces)},
                                                              {"workspaces_in_store", coverage.workspaces_in_store},
                                                              {"limits", query::json_array(limits)}}));
  answer.context.emplace_back("warnings", query::json_array(coverage.warnings));

  if (!coverage.workspaces.empty()) {
    answer.notes.push_back(fmt::format(
        "{} {} old, from {} of {}.",
        session.at() ? fmt::format("At {} data was", format_time(*session.at())) : "Data is",
        format_duration(coverage.age), coverage.workspaces.size(), counted(coverage.workspaces_in_store, "workspace")));
  }
  answer.notes.insert(answer.notes.end(), limits.begin(), limits.end());
  const std::vector<std::string> warnings = by_message(coverage.warnings);
  for (std::size_t i = 0; i < std::min(warnings.size(), kMostWarnings); ++i)
    answer.notes.push_back("Warning: " + warnings[i]);
  if (warnings.size() > kMostWarnings) {
    answer.notes.push_back(
        fmt::format("`tfreach status` lists {}.", counted(warnings.size() - kMostWarnings, "more warning")));
  }
}

}  // namespace tfreach::cli
