#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ingest/driver/renames.hpp"
#include "ingest/driver/unit_graphs.hpp"
#include "ingest/read/discovery/discovery.hpp"
#include "schema/enum_names.hpp"
#include "schema/time.hpp"

// A whole ingest, from paths to a store. It prints nothing and handles no signal.
namespace tfreach::ingest {

struct IngestRequest {
  std::string store;
  std::vector<std::string> paths;
  DiscoveryOptions discovery;
  std::optional<Timestamp> at;  // the capture time, otherwise each plan's own or now
  Kept kept = Kept::settings;
  bool force = false;
};

// `skipped` is for the workspaces that were still to come when the run was stopped.
enum class IngestStatus { added, changed, unchanged, failed, skipped };
constexpr auto names_of(IngestStatus) { return name_list("added", "changed", "unchanged", "failed", "skipped"); }

struct WorkspaceResult {
  std::string name;
  IngestStatus status = IngestStatus::skipped;
  std::size_t instances = 0;
  std::vector<std::string> notices;
  std::vector<std::string> warnings;
  std::string error;        // if it failed
  Recognition recognition;  // of its state under another name, which is known only at the end of the run

  bool is_committed() const { return status != IngestStatus::failed && status != IngestStatus::skipped; }
};

struct IngestResult {
  std::vector<WorkspaceResult> workspaces;  // in the order of their names
  std::vector<UnitGraphResult> unit_graphs;
  std::vector<UnstoredRoot> unstored;
};

// For following a long run. Each is called on the caller's thread.
struct IngestListener {
  std::function<void(const std::string&)> on_notice = [](const std::string&) {};  // about the run, or a file in it
  std::function<void(std::size_t)> on_start = [](std::size_t /*workspaces*/) {};  // once the store is locked
  std::function<void(const WorkspaceResult&)> on_workspace = [](const WorkspaceResult&) {};
  std::function<bool()> should_stop = [] { return false; };  // asked after each workspace
};

// Finds the workspaces, reads them on several threads, and commits each whole. One that fails keeps its earlier
// snapshot; only a fault of the request or the store throws. If nothing is found, the store is not opened.
//
// Each commit leaves a receipt with a digest of the inputs. Where the next ingest finds the same digest, it skips the
// analysis, and repeats the receipt's count and warnings.
IngestResult run_ingest(const IngestRequest& request, const IngestListener& listener = {});

}  // namespace tfreach::ingest
