#include "ingest/driver/driver.hpp"

#include <malloc.h>

#include <map>
#include <memory>
#include <new>
#include <utility>

#include "ingest/driver/kept_notice.hpp"
#include "ingest/driver/stored_definitions.hpp"
#include "ingest/pipeline.hpp"
#include "ingest/read/discovery/pairing.hpp"
#include "schema/error.hpp"
#include "schema/parallel.hpp"
#include "store/masked_instances.hpp"
#include "store/stated_links.hpp"
#include "store/writer.hpp"

namespace tfreach::ingest {
namespace {

// How far reading may run ahead of the writer: far enough to go on while that waits for the disk.
constexpr std::size_t kMaxBytesAhead = 8 << 20;

// One workspace on its way from the thread that reads it to the writer.
struct PendingCommit {
  store::Receipt receipt;                 // of the last ingest, until other inputs are read
  std::unique_ptr<store::Record> record;  // none if the inputs are as last time
  std::optional<Timestamp> captured_at;
  std::vector<std::string> notices;
  std::string error;
};

std::string files_of(const WorkspaceFiles& files) {
  std::string paths = files.source_directory;
  for (const InputFile& file : files.exports) paths.append(paths.empty() ? "" : ", ").append(file.path);
  return paths;
}

// The allocator keeps what a thread has freed, where neither large blocks nor the writer can use it.
void return_free_memory(std::size_t instances) {
  constexpr std::size_t kLargeWorkspace = 5'000;
#ifdef __GLIBC__
  if (instances >= kLargeWorkspace) malloc_trim(0);
#endif
}

void prepare(const WorkspaceFiles& files, const ReadOptions& options, const ProviderFacts& facts,
             PendingCommit& pending) {
  try {
    const Reading reading = read_unless_known(files, options, facts, pending.receipt.inputs_digest, pending.notices);
    pending.captured_at = reading.captured_at;
    if (!reading.snapshot) return;
    return_free_memory(reading.snapshot->instances.size());
    pending.record = std::make_unique<store::Record>(*reading.snapshot);
    pending.receipt = {reading.digest, reading.snapshot->instances.size()};
    for (const Warning& warning : reading.snapshot->warnings) pending.receipt.warnings.push_back(warning.message);
  } catch (const Error& error) {
    pending.error = error.what();
  } catch (const std::bad_alloc&) {
    pending.error = files_of(files) + ": out of memory; fewer --jobs need less";
  } catch (const std::exception& fault) {
    pending.error = files_of(files) + ": internal fault, please report it: " + fault.what();
  }
}

IngestStatus status_of(store::Outcome outcome) {
  if (outcome == store::Outcome::added) return IngestStatus::added;
  return outcome == store::Outcome::changed ? IngestStatus::changed : IngestStatus::unchanged;
}

WorkspaceResult commit(store::Writer& writer, const std::string& name, PendingCommit pending,
                       const store::CommitOptions& options) {
  if (!pending.error.empty()) return {.name = name, .status = IngestStatus::failed, .error = pending.error};
  try {
    if (pending.record) return_free_memory(pending.receipt.instances);
    const store::Commit done = pending.record ? writer.commit(std::move(*pending.record), pending.receipt, options)
                                              : writer.confirm(name, pending.captured_at, options);
    WorkspaceResult result{name, status_of(done.outcome), pending.receipt.instances, std::move(pending.notices),
                           std::move(pending.receipt.warnings)};
    result.warnings.insert(result.warnings.end(), done.warnings.begin(), done.warnings.end());
    return result;
  } catch (const WorkspaceError& error) {
    return {.name = name, .status = IngestStatus::failed, .error = error.what()};
  }
}

std::vector<WorkspaceResult> commit_all(store::Writer& writer, const std::vector<WorkspaceFiles>& workspaces,
                                        const IngestRequest& request, bool has_unit_graph,
                                        const IngestListener& listener) {
  std::vector<WorkspaceResult> results;
  std::vector<PendingCommit> pending;
  for (const WorkspaceFiles& files : workspaces) {
    results.push_back({files.name});
    pending.push_back({writer.receipt_of(files.name)});
  }
  const ProviderFacts facts = writer.provider_facts();
  const auto masked = store::masked_instances(writer.database());
  const auto unit_cache = std::make_shared<UnitCache>();
  listener.on_start(workspaces.size());
  run_in_order(
      workspaces.size(), request.discovery.jobs, kMaxBytesAhead,
      [&](std::size_t index) {
        ReadOptions options{request.kept, request.discovery.max_size, unit_cache};
        options.has_unit_graph = has_unit_graph;
        if (const auto found = masked.find(workspaces[index].name); found != masked.end())
          options.masked_earlier = found->second;
        prepare(workspaces[index], options, facts, pending[index]);
        return pending[index].record ? pending[index].record->bytes() : 0;
      },
      [&](std::size_t index) {
        const WorkspaceFiles& files = workspaces[index];
        WorkspaceResult& result = results[index];
        result = commit(writer, files.name, std::move(pending[index]),
                        {request.at, files.place, request.force, files.estate ? files.estate->revision : ""});
        result.notices.insert(result.notices.begin(), files.notices.begin(), files.notices.end());
        result.warnings.insert(result.warnings.begin(), files.warnings.begin(), files.warnings.end());
        listener.on_workspace(result);
        return !listener.should_stop();
      });
  writer.flush();
  return results;
}

// It takes the whole run to tell a workspace that was renamed from one that was copied.
void follow_renames(store::Writer& writer, IngestRun run, std::vector<WorkspaceResult>& results) {
  for (const WorkspaceResult& result : results) {
    run.workspaces[result.name].committed = result.is_committed();
    run.workspaces[result.name].added = result.status == IngestStatus::added;
  }
  std::map<std::string, Recognition> recognitions = recognise_renames(writer.database(), run);
  for (WorkspaceResult& result : results) {
    result.recognition = recognitions[result.name];
    if (!result.recognition.renamed_from.empty()) result.status = IngestStatus::changed;
  }
}

}  // namespace

IngestResult run_ingest(const IngestRequest& request, const IngestListener& listener) {
  const DiscoveryOptions& options = request.discovery;
  Discovery found = discover(request.paths, options);
  pair_with_checkouts(found, options);
  for (const std::string& notice : found.notices) listener.on_notice(notice);
  if (found.workspaces.empty() && found.unit_graphs.empty()) return {.unstored = found.unstored};

  store::Writer writer(request.store);
  if (!options.root && !options.workspace) {
    restore_names(found.workspaces, [&](const std::string& place) { return writer.name_for_place(place); });
    follow_definitions(writer, found.workspaces);
  }
  if (!request.force) spare_stored_states(writer, found);
  sort_by_unique_name(found.workspaces, request.force);
  if (const auto notice = notice_of_new_settings(writer.database(), found.workspaces, request.kept))
    listener.on_notice(*notice);

  // A commit gives its place the new name, so the earlier ones are looked up first.
  IngestRun run{.paths = request.paths};
  for (const WorkspaceFiles& files : found.workspaces) {
    const auto earlier = options.root ? writer.name_for_place(files.place) : std::nullopt;
    if (earlier && *earlier != files.name) run.workspaces[files.name].earlier_name = *earlier;
  }
  const bool has_unit_graph = !found.unit_graphs.empty() || store::has_unit_order(writer.database());
  IngestResult result{commit_all(writer, found.workspaces, request, has_unit_graph, listener)};
  result.unstored = std::move(found.unstored);
  follow_renames(writer, std::move(run), result.workspaces);
  for (const UnitGraph& graph : found.unit_graphs) {
    result.unit_graphs.push_back(store_unit_graph(writer, graph, options.max_size));
  }
  store::remember_unlinked_readers(writer.database());
  return result;
}

}  // namespace tfreach::ingest
