#include "store/guards.hpp"

#include <fmt/core.h>

#include "schema/error.hpp"

namespace tfreach::store {
namespace {

// Enough for a wrong time zone. A capture blocks its workspace until its time, so this loses a night at most.
constexpr Duration kMostAhead = Duration{24} * 60 * 60 * 1000;

}  // namespace

void check_time(Timestamp time) {
  // An interval that ends at 0 is one that is still open.
  if (time <= 0) throw WorkspaceError("the capture time is not after 1970. Give the real one with --at.");
  const Timestamp now = current_time();
  if (time <= now + kMostAhead) return;
  throw WorkspaceError(
      fmt::format("the capture time, {}, is in the future: the clock says {}. Every later export would be refused as "
                  "older. Correct the clock that is wrong, or give the real time with --at.",
                  format_time(time), format_time(now)));
}

void check_order(const Known& known, Timestamp time) {
  if (time >= known.captured_at) return;
  const std::string latest = format_time(known.captured_at);
  const std::string cure =
      known.captured_at > current_time()
          ? fmt::format("That is in the future: drop it with `tfreach forget {} --capture {}`.", known.name, latest)
          : "History only moves forward: export again, or give it a later time with --at.";
  throw WorkspaceError(fmt::format("this export, of {}, is older than the latest in the store, of {}. {}",
                                   format_time(time), latest, cure));
}

void check_succession(const Known& known, const Record& record, Timestamp time, bool force) {
  check_order(known, time);
  if (force) return;
  if (known.identity.differs(record.identity)) {
    throw WorkspaceError(
        fmt::format("the store knows this name with another {}, so this looks like a different workspace. Name it with "
                    "--workspace or --root, or pass --force if it is the same one.",
                    known.identity.backend_differs(record.identity) ? "backend" : "state lineage"));
  }
  if (known.serial && record.serial && *record.serial < *known.serial) {
    throw WorkspaceError(fmt::format(
        "this state, of serial {}, is older than the latest in the store, of serial {}. Pass --force if the "
        "state was rolled back.",
        *record.serial, *known.serial));
  }
  if (known.inputs.show_instances() && !record.inputs.show_instances()) {
    throw WorkspaceError(
        "there is no plan or state, and the snapshot in the store has one. Export it again, or pass --force to do "
        "without its instances.");
  }
  if (known.has_instances && record.empty_state) {
    throw WorkspaceError(
        "the state is empty, and the snapshot in the store has resources. Terraform prints this when it finds no "
        "state: check the backend, or pass --force if everything was destroyed.");
  }
}

std::optional<std::string> loss_of_inputs(const Inputs& former, const Inputs& next) {
  std::string lost;
  std::string unknown;
  const auto lose = [&](const char* input, const char* knowledge) {
    lost.append(lost.empty() ? "" : " and ").append(input);
    unknown.append(unknown.empty() ? "" : " and ").append(knowledge);
  };
  // A plan holds its state, and the source has every dependency of the graph.
  if (former.plan && !next.plan) {
    lose("plan", next.state ? "pending changes" : "instances");
  } else if (former.state && !next.show_instances()) {
    lose("state", "instances");
  }
  if (!next.source && (former.source || (former.dot && !next.dot))) {
    lose(former.source ? "source" : "graph", "some dependencies");
  }
  if (lost.empty()) return std::nullopt;
  return fmt::format(
      "this export lacks the {0} that the last one had, so {1} are lost from answers. Ingest it with the {0} to get "
      "them back",
      lost, unknown);
}

}  // namespace tfreach::store
