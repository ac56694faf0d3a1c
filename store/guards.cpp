#include "store/guards.hpp"

#include <fmt/core.h>

#include "schema/error.hpp"

namespace tfreach::store {
namespace {

bool conflict(const std::string& known, const std::string& given) {
  return !known.empty() && !given.empty() && known != given;
}

}  // namespace

bool is_another_workspace(const Known& known, const Record& record) {
  return conflict(known.backend, record.backend) || conflict(known.lineage, record.lineage);
}

void check_order(const Known& known, Timestamp time) {
  if (time < known.captured_at) {
    throw WorkspaceError(
        fmt::format("this export, of {}, is older than the latest in the store, of {}. History only moves forward: "
                    "export again, or give it a later time with --at.",
                    format_time(time), format_time(known.captured_at)));
  }
}

void check_succession(const Known& known, const Record& record, Timestamp time, bool force) {
  check_order(known, time);
  if (force) return;
  if (is_another_workspace(known, record)) {
    throw WorkspaceError(
        fmt::format("the store knows this name with another {}, so this looks like a different workspace. Name it with "
                    "--workspace or --root, or pass --force if it is the same one.",
                    conflict(known.backend, record.backend) ? "backend" : "state lineage"));
  }
  if (known.serial && record.serial && *record.serial < *known.serial) {
    throw WorkspaceError(fmt::format(
        "this state, of serial {}, is older than the latest in the store, of serial {}. Pass --force if the "
        "state was rolled back.",
        *record.serial, *known.serial));
  }
  if (known.has_plan_or_state && !record.has_plan_or_state) {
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

}  // namespace tfreach::store
