#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <memory>
#include <new>

#include "cli/command.hpp"
#include "cli/history/renames.hpp"
#include "cli/interrupt.hpp"
#include "cli/links/unit_graphs.hpp"
#include "cli/message.hpp"
#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "ingest/parallel.hpp"
#include "ingest/pipeline.hpp"
#include "query/json.hpp"
#include "schema/error.hpp"
#include "store/writer.hpp"

namespace tfreach::cli {
namespace {

// How far reading may run ahead of the writer: far enough to go on while that waits for the disk.
constexpr std::size_t kLeadBytes = 8 << 20;
constexpr std::int64_t kMaxJobs = 256;

struct Result {
  std::unique_ptr<store::Record> record;  // from reading until it is committed; none if the inputs are as last time
  std::optional<Timestamp> captured_at;
  store::Receipt receipt;  // of the last ingest, until other inputs are read
  std::string status = "skipped";
  std::string error;
  std::vector<std::string> notices;
  std::vector<std::string> warnings;  // the receipt's, and those of this run alone
  std::string earlier_name;           // that its place had, if that was another
  std::string renamed_from;

  bool is_committed() const { return status != "failed" && status != "skipped"; }
};

std::string files_of(const ingest::WorkspaceFiles& files) {
  std::string paths = files.source_directory;
  for (const ingest::InputFile& file : files.exports) paths.append(paths.empty() ? "" : ", ").append(file.path);
  return paths;
}

// The allocator keeps what a thread has freed, where neither large blocks nor the writer can use it.
void return_free_memory(std::size_t instances) {
  constexpr std::size_t kLargeWorkspace = 5'000;
#ifdef __GLIBC__
  if (instances >= kLargeWorkspace) malloc_trim(0);
#endif
}

void read(const ingest::WorkspaceFiles& files, const ingest::ReadOptions& options, Result& result) {
  try {
    const ingest::Reading reading =
        ingest::read_unless_known(files, options, result.receipt.inputs_digest, result.notices);
    result.captured_at = reading.captured_at;
    if (!reading.snapshot) return;
    return_free_memory(reading.snapshot->instances.size());
    result.record = std::make_unique<store::Record>(*reading.snapshot);
    result.receipt = {reading.digest, reading.snapshot->instances.size()};
    for (const Warning& warning : reading.snapshot->warnings) result.receipt.warnings.push_back(warning.message);
  } catch (const Error& error) {
    result.error = error.what();
  } catch (const std::bad_alloc&) {
    result.error = files_of(files) + ": out of memory; fewer --jobs need less";
  } catch (const std::exception& fault) {
    result.error = files_of(files) + ": internal fault, please report it: " + fault.what();
  }
}

void commit(store::Writer& writer, const std::string& name, const store::CommitOptions& options, Result& result) {
  try {
    if (result.record) return_free_memory(result.receipt.instances);
    if (result.error.empty()) {
      const store::Commit done = result.record ? writer.commit(std::move(*result.record), result.receipt, options)
                                               : writer.confirm(name, result.captured_at, options);
      result.status = to_string(done.outcome);
      result.warnings = result.receipt.warnings;
      result.warnings.insert(result.warnings.end(), done.warnings.begin(), done.warnings.end());
    }
  } catch (const WorkspaceError& error) {
    result.error = error.what();
  }
  result.record.reset();
  if (!result.error.empty()) result = {.status = "failed", .error = result.error};
}

void say(Progress& progress, Style style, std::string_view label, const std::string& name, const std::string& text) {
  progress.say(message_line(style, label, text.starts_with(name + ": ") ? text : printable(name) + ": " + text));
}

void report(const std::string& name, const Result& result, Progress& progress) {
  for (const std::string& notice : result.notices) say(progress, Style::dim, "notice:", name, notice);
  for (const std::string& warning : result.warnings) say(progress, Style::yellow, "warning:", name, warning);
  if (!result.error.empty()) say(progress, Style::red, "error:", name, result.error);
}

// It takes the whole run to tell a workspace that was renamed from one that was copied.
void follow_renames(store::Writer& writer, const Invocation& invocation,
                    const std::vector<ingest::WorkspaceFiles>& workspaces, std::vector<Result>& results,
                    Progress& progress) {
  IngestRun run{.paths = invocation.texts("PATH")};
  for (std::size_t index = 0; index < workspaces.size(); ++index) {
    const Result& result = results[index];
    run.workspaces[workspaces[index].name] = {result.is_committed(), result.status == "added", result.earlier_name};
  }
  std::map<std::string, Recognition> recognitions = recognise_renames(writer.database(), run);
  for (std::size_t index = 0; index < workspaces.size(); ++index) {
    const std::string& name = workspaces[index].name;
    const Recognition& found = recognitions[name];
    report(name, {.notices = found.notices, .warnings = found.warnings}, progress);
    Result& result = results[index];
    result.notices.insert(result.notices.end(), found.notices.begin(), found.notices.end());
    result.warnings.insert(result.warnings.end(), found.warnings.begin(), found.warnings.end());
    result.renamed_from = found.renamed_from;
    if (!found.renamed_from.empty()) result.status = to_string(store::Outcome::changed);
  }
}

std::string summarise(const std::vector<Result>& results, const std::string& db) {
  std::size_t instances = 0;
  std::size_t ingested = 0;
  std::map<std::string, std::size_t> counts;
  for (const Result& result : results) {
    instances += result.receipt.instances;
    ingested += result.is_committed() ? 1 : 0;
    ++counts[result.status];
  }
  std::string outcomes;
  for (const char* status : {"added", "changed", "unchanged", "failed", "skipped"}) {
    if (counts[status] > 0) outcomes += fmt::format("{}{} {}", outcomes.empty() ? ": " : ", ", counts[status], status);
  }
  if (ingested == 0) return fmt::format("Ingested nothing into {}{}.\n", printable(db), outcomes);
  return fmt::format("Ingested {} with {} into {}{}.\n", counted(ingested, "workspace"), counted(instances, "instance"),
                     printable(db), outcomes);
}

Answer to_answer(const std::vector<ingest::WorkspaceFiles>& workspaces, const std::vector<Result>& results,
                 const std::string& db) {
  Answer answer;
  std::vector<query::Cell> objects;
  answer.csv = query::Table{{"workspace", "status", "instances", "error"}};
  for (std::size_t index = 0; index < results.size(); ++index) {
    const Result& result = results[index];
    std::vector<std::pair<std::string, query::Cell>> members{{"workspace", workspaces[index].name},
                                                             {"status", result.status},
                                                             {"instances", result.receipt.instances},
                                                             {"warnings", query::json_array(result.warnings)},
                                                             {"notices", query::json_array(result.notices)}};
    if (!result.error.empty()) members.emplace_back("error", result.error);
    if (!result.renamed_from.empty()) members.emplace_back("renamed_from", result.renamed_from);
    objects.push_back(query::json_object(members));
    answer.csv->rows.push_back({workspaces[index].name, result.status, result.receipt.instances, result.error});
    answer.failed = answer.failed || !result.is_committed();
  }
  answer.add("workspaces", query::json_array(objects));
  answer.renderers["text"] = [summary = results.empty() ? "" : summarise(results, db)] { return summary; };
  return answer;
}

ingest::DiscoveryOptions discovery_options(const Invocation& invocation) {
  ingest::DiscoveryOptions options{.root = invocation.text("--root"), .workspace = invocation.text("--workspace")};
  options.max_size = invocation.size("--max-size").value_or(options.max_size);
  const auto jobs = invocation.number("--jobs", 1);
  options.jobs = jobs ? static_cast<std::size_t>(std::min(*jobs, kMaxJobs)) : ingest::available_processors();
  return options;
}

Answer nothing_found() {
  print(Channel::err, message_line(Style::red, "error:",
                                   "found no plan, state, graph or .tf file. Export a workspace with `terraform plan "
                                   "-out=tfplan` and `terraform show -json tfplan > plan.json`.\n"));
  Answer answer = to_answer({}, {}, "");
  answer.failed = true;
  return answer;
}

Answer run_ingest(Invocation& invocation) {
  const ingest::DiscoveryOptions options = discovery_options(invocation);
  const ingest::ReadOptions read_options{invocation.flag("--values"), options.max_size};
  const bool force = invocation.flag("--force");
  const std::optional<Timestamp> at = invocation.at(DayEdge::start);

  ingest::Discovery found = ingest::discover(invocation.texts("PATH"), options);
  std::vector<ingest::WorkspaceFiles>& workspaces = found.workspaces;
  for (const std::string& notice : found.notices)
    print(Channel::err, message_line(Style::dim, "notice:", notice) + '\n');
  if (workspaces.empty() && found.unit_graphs.empty()) return nothing_found();

  store::Writer writer(invocation.db());
  if (!options.root && !options.workspace) {
    ingest::restore_names(workspaces, [&](const std::string& place) { return writer.name_for_place(place); });
  }
  ingest::sort_by_unique_name(workspaces, force);

  std::vector<Result> results(workspaces.size());
  for (std::size_t index = 0; index < workspaces.size(); ++index) {
    results[index].receipt = writer.receipt_of(workspaces[index].name);
    const auto earlier = options.root ? writer.name_for_place(workspaces[index].place) : std::nullopt;
    if (earlier && *earlier != workspaces[index].name) results[index].earlier_name = *earlier;
  }
  Progress progress(workspaces.size());
  catch_interrupt();
  ingest::run_in_order(
      workspaces.size(), options.jobs, kLeadBytes,
      [&](std::size_t index) {
        read(workspaces[index], read_options, results[index]);
        return results[index].record ? results[index].record->bytes() : 0;
      },
      [&](std::size_t index) {
        commit(writer, workspaces[index].name, {at, workspaces[index].place, force}, results[index]);
        report(workspaces[index].name, results[index], progress);
        progress.advance();
        return !is_interrupted();
      });
  writer.flush();
  for (Result& result : results) {
    if (result.status == "skipped") result = {};
  }
  if (!results.empty() && results.back().status == "skipped") {
    progress.say(
        message_line(Style::red, "error:", "interrupted; the skipped workspaces keep their earlier snapshots"));
  }
  follow_renames(writer, invocation, workspaces, results, progress);
  Answer answer = to_answer(workspaces, results, invocation.db());
  if (!finish_links(writer, found.unit_graphs, options.max_size)) answer.failed = true;
  return answer;
}

}  // namespace

Command ingest_command() {
  return {
      .name = "ingest",
      .summary = "Load plans, states, graphs and source into the store",
      .details =
          "Reads plan JSON, state JSON, raw states, saved plans and DOT graphs, plain or compressed with gzip or zstd, "
          "and the .tf files beside them. A directory that holds any is a workspace, named by its path under PATH.\n\n"
          "A workspace that fails keeps its earlier snapshot, the others are committed, and the exit status is 1.",
      .examples = {"tfreach ingest exports/", "tfreach ingest --root exports exports/prod/network",
                   "terraform show -json tfplan | tfreach ingest --workspace network -"},
      .positionals = {{"PATH", "A file, a directory to search, or - for standard input", Count::at_least_one}},
      .options = {{"--root", "DIR", "Name workspaces by their paths under DIR, not under PATH"},
                  {"--workspace", "NAME", "The name of the one workspace that the paths make up"},
                  {"--at", "TIME", "The capture time, otherwise the plan's timestamp or now"},
                  {"--values", "", "Also store attribute values that are not secret"},
                  {"--force", "", "Accept a name twice, another backend or lineage, or the loss of a plan or state"},
                  {"--max-size", "SIZE", "The limit on one document after decompression (default 1G)"},
                  {"-j,--jobs", "N", "Read N workspaces at a time (default: one for each processor)"}},
      .question = false,
      .run = run_ingest,
  };
}

}  // namespace tfreach::cli
