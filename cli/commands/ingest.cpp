#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/command.hpp"
#include "cli/message.hpp"
#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "cli/writer.hpp"
#include "ingest/driver/driver.hpp"
#include "query/json.hpp"
#include "schema/error.hpp"
#include "schema/parallel.hpp"

namespace tfreach::cli {
namespace {

using ingest::IngestStatus;
using ingest::WorkspaceResult;

Kept kept_by(const Invocation& invocation) {
  if (!invocation.flag("--no-settings")) return invocation.flag("--values") ? Kept::values : Kept::settings;
  if (!invocation.flag("--values")) return Kept::identifiers;
  throw Error(ErrorCode::usage, "--values keeps settings too, so it cannot go with --no-settings. Give one of them.");
}

ingest::IngestRequest ingest_request(const Invocation& invocation) {
  constexpr std::int64_t kMaxJobs = 256;
  const auto jobs = invocation.number("--jobs", 1);
  return {.store = invocation.db(),
          .paths = invocation.texts("PATH"),
          .discovery = {.root = invocation.text("--root"),
                        .workspace = invocation.text("--workspace"),
                        .max_size = invocation.size("--max-size").value_or(ingest::kDefaultMaxDocumentSize),
                        .jobs = jobs ? static_cast<std::size_t>(std::min(*jobs, kMaxJobs)) : available_processors(),
                        .checkouts = invocation.texts("--source")},
          .at = invocation.at(DayEdge::start),
          .kept = kept_by(invocation),
          .force = invocation.flag("--force")};
}

void report_workspace(const WorkspaceResult& result, Progress& progress) {
  const auto say = [&](Style style, std::string_view label, const std::string& text) {
    const bool is_named = text.starts_with(result.name + ": ");
    progress.say(message_line(style, label, is_named ? text : printable(result.name) + ": " + text));
  };
  for (const std::string& notice : result.notices) say(Style::dim, "notice:", notice);
  for (const std::string& warning : result.warnings) say(Style::yellow, "warning:", warning);
  if (!result.error.empty()) say(Style::red, "error:", result.error);
}

std::string unit_graph_line(const ingest::UnitGraphResult& graph) {
  if (!graph.error.empty()) return message_line(Style::red, "error:", graph.error);
  std::string told =
      fmt::format("{}: took the order of {} from Terragrunt's graph", graph.path, counted(graph.units, "unit"));
  if (!graph.absent.empty()) {
    told += fmt::format("; the store has no workspace yet for {} of them, such as {}", graph.absent.size(),
                        graph.absent[0]);
  }
  return message_line(Style::dim, "notice:", told);
}

void report_unstored(const std::vector<ingest::UnstoredRoot>& unstored, Progress& progress) {
  constexpr std::size_t kMostListed = 20;
  for (std::size_t index = 0; index < std::min(unstored.size(), kMostListed); ++index) {
    report_workspace({.name = unstored[index].workspace, .warnings = {unstored[index].reason}}, progress);
  }
  if (unstored.size() <= kMostListed) return;
  progress.say(message_line(Style::yellow, "warning:",
                            fmt::format("{} more of the checkout's workspaces were not ingested; --json lists them all",
                                        unstored.size() - kMostListed)));
}

// What is known only once the last workspace is done.
void report_ending(const ingest::IngestResult& done, Progress& progress) {
  report_unstored(done.unstored, progress);
  if (done.workspaces.empty() && !done.unstored.empty()) {
    progress.say(message_line(Style::red, "error:", "found no plan or state for any of the checkout's workspaces"));
  } else if (done.workspaces.empty() && done.unit_graphs.empty()) {
    progress.say(message_line(Style::red, "error:",
                              "found no plan, state, graph or root module. Export a workspace with `terraform plan "
                              "-out=tfplan` and `terraform show -json tfplan > plan.json`."));
  }
  if (!done.workspaces.empty() && done.workspaces.back().status == IngestStatus::skipped) {
    progress.say(
        message_line(Style::red, "error:", "interrupted; the skipped workspaces keep their earlier snapshots"));
  }
  for (const WorkspaceResult& one : done.workspaces) {
    report_workspace({.name = one.name, .notices = one.recognition.notices, .warnings = one.recognition.warnings},
                     progress);
  }
  for (const ingest::UnitGraphResult& graph : done.unit_graphs) progress.say(unit_graph_line(graph));
}

std::string summarise(const std::vector<WorkspaceResult>& results, const std::string& db) {
  if (results.empty()) return "";
  std::size_t instances = 0;
  std::size_t ingested = 0;
  std::map<IngestStatus, std::size_t> counts;
  for (const WorkspaceResult& result : results) {
    instances += result.instances;
    ingested += result.is_committed() ? 1 : 0;
    ++counts[result.status];
  }
  std::string outcomes;
  for (const auto& [status, count] : counts) {
    outcomes += fmt::format("{}{} {}", outcomes.empty() ? ": " : ", ", count, enum_name(status));
  }
  if (ingested == 0) return fmt::format("Ingested nothing into {}{}.\n", printable(db), outcomes);
  return fmt::format("Ingested {} with {} into {}{}.\n", counted(ingested, "workspace"), counted(instances, "instance"),
                     printable(db), outcomes);
}

query::Cell json_of(const WorkspaceResult& result) {
  const auto both = [](std::vector<std::string> first, const std::vector<std::string>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return query::json_array(first);
  };
  const ingest::Recognition& recognition = result.recognition;
  std::vector<std::pair<std::string, query::Cell>> members{{"workspace", result.name},
                                                           {"status", result.status},
                                                           {"instances", result.instances},
                                                           {"warnings", both(result.warnings, recognition.warnings)},
                                                           {"notices", both(result.notices, recognition.notices)}};
  if (!result.error.empty()) members.emplace_back("error", result.error);
  if (!recognition.renamed_from.empty()) members.emplace_back("renamed_from", recognition.renamed_from);
  return query::json_object(members);
}

// The first thing that went wrong. Each workspace has its own error too.
Error failure_of(const ingest::IngestResult& done) {
  for (const WorkspaceResult& result : done.workspaces) {
    if (!result.error.empty()) return {ErrorCode::input, result.error};
  }
  for (const ingest::UnitGraphResult& graph : done.unit_graphs) {
    if (!graph.error.empty()) return {ErrorCode::input, graph.error};
  }
  return done.workspaces.empty() ? Error(ErrorCode::input, "there is nothing to ingest") : Error("interrupted");
}

Answer to_answer(const ingest::IngestResult& done, const std::string& db) {
  Answer answer{.csv = query::Table{{"workspace", "status", "instances", "error"}},
                .failed = done.workspaces.empty() && done.unit_graphs.empty()};
  std::vector<query::Cell> objects;
  for (const WorkspaceResult& result : done.workspaces) {
    objects.push_back(json_of(result));
    answer.csv->rows.push_back({result.name, result.status, result.instances, result.error});
    answer.failed = answer.failed || !result.is_committed();
  }
  for (const ingest::UnitGraphResult& graph : done.unit_graphs) answer.failed = answer.failed || !graph.error.empty();
  answer.add("workspaces", query::json_array(objects));
  if (answer.failed) answer.context.emplace_back("error", error_cell(failure_of(done)));
  std::vector<query::Cell> unstored;
  unstored.reserve(done.unstored.size());
  for (const auto& [workspace, root, reason] : done.unstored) {
    unstored.push_back(query::json_object({{"workspace", workspace}, {"root", root}, {"reason", reason}}));
  }
  answer.add("not_ingested", query::json_array(unstored));
  answer.renderers["text"] = [summary = summarise(done.workspaces, db)] { return summary; };
  return answer;
}

Answer run_ingest(Invocation& invocation) {
  const ingest::IngestRequest request = ingest_request(invocation);
  Progress progress;
  const ingest::IngestListener listener{
      .on_notice = [&](const std::string& notice) { progress.say(message_line(Style::dim, "notice:", notice)); },
      // Until then Ctrl-C ends the process at once, as it must while a pipe is being read.
      .on_start =
          [&](std::size_t workspaces) {
            progress.start(workspaces);
            catch_interrupt();
          },
      .on_workspace =
          [&](const WorkspaceResult& result) {
            report_workspace(result, progress);
            progress.advance();
          },
      .should_stop = is_interrupted};
  const ingest::IngestResult done = ingest::run_ingest(request, listener);
  report_ending(done, progress);
  return to_answer(done, request.store);
}

}  // namespace

Command ingest_command() {
  return {
      .name = "ingest",
      .summary = "Load plans, states, graphs and source into the store",
      .details =
          "Reads plan JSON, state JSON, raw states, saved plans and DOT graphs, plain or compressed with gzip or zstd, "
          "and the .tf files beside them. A directory that holds any is a workspace, named by its path under PATH.\n\n"
          "With --source, each state or plan is paired with its root module, backend settings and var files in that "
          "checkout. A checkout as PATH gives every root module in it, from source alone where it has no state.\n\n"
          "A workspace that fails keeps its earlier snapshot, the others are committed, and the exit status is 1.",
      .examples = {"tfreach ingest states/ --source infra/", "tfreach ingest infra/", "tfreach ingest exports/",
                   "tfreach ingest --root exports exports/prod/network",
                   "terraform show -json tfplan | tfreach ingest --workspace network -"},
      .positionals = {{"PATH", "A file, a directory to search, or - for standard input", Count::at_least_one}},
      .options = {{"--source", "CHECKOUT", "Take root modules from this checkout; repeat it for several"},
                  {"--root", "DIR", "Name workspaces by their paths under DIR, not under PATH"},
                  {"--workspace", "NAME", "The name of the one workspace that the paths make up"},
                  {"--at", "TIME", "The capture time, otherwise the plan's timestamp or now"},
                  {"--values", "", "Also store attribute values that are not secret"},
                  {"--no-settings", "", "Store only identifiers and tags, and no settings such as ports and sizes"},
                  {"--force", "", "Accept a name twice, another backend or lineage, or the loss of a plan or state"},
                  {"--max-size", "SIZE", "The limit on one document after decompression (default 1G)"},
                  {"-j,--jobs", "N", "Read N workspaces at a time (default: one for each processor)"}},
      .question = false,
      .run = run_ingest,
  };
}

}  // namespace tfreach::cli
