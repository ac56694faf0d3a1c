#include "query/why/root_causes.hpp"

#include "schema/listing.hpp"

#include <map>

namespace tfreach::query {
namespace {

// By Terraform's `action_reason`.
const std::map<std::string_view, std::string_view> kReasons{
    {"replace_by_request", "its replacement was requested with -replace"},
    {"replace_because_tainted", "it is tainted"},
    {"replace_by_triggers", "its replace_triggered_by fired, and the inputs do not show on what"},
    {"delete_because_no_resource_config", "its block is no longer in the configuration"},
    {"delete_because_no_module", "its module instance is no longer in the configuration"},
    {"delete_because_wrong_repetition", "its block changed between count, for_each and neither; see `tfreach moves`"},
    {"delete_because_count_index", "its index is past the block's count"},
    {"delete_because_each_key", "its key is no longer in the block's for_each"},
    {"delete_because_no_move_target", "it is moved to an address that the configuration does not have"},
    {"delete_because_enabled_false", "its block is no longer enabled"},
    {"read_because_config_unknown", "its configuration is unknown until apply, and the inputs do not show from where"},
    {"read_because_dependency_pending", "something that it depends on changes, and the inputs do not show what"},
    {"read_because_check_nested", "it is in a check block, which is read again at apply"}};

template <typename Wanted>
std::string paths_of(const Planned& change, Wanted wanted) {
  std::vector<std::string> paths;
  for (const ChangedPath& path : change.changes) {
    if (wanted(path)) paths.push_back(path.path);
  }
  return some_of(paths);
}

}  // namespace

std::string root_cause_of(const Planned& change) {
  if (change.action == "forget") return "a removed block takes it out of the state";
  if (const auto known = kReasons.find(change.reason); known != kReasons.end()) return std::string(known->second);
  if (change.action == "create")
    return change.drift == "delete" ? "it was deleted outside Terraform"
                                    : "it is in the configuration and not in the state";
  if (change.action != "update" && change.action != "replace")
    return change.reason.empty() ? "the plan gives no reason" : "the plan's reason is " + change.reason;

  const std::string forcing = paths_of(change, [](const ChangedPath& path) { return path.forces; });
  std::string paths =
      forcing.empty() ? paths_of(change, [](const ChangedPath& path) { return !path.unknown; }) : forcing;
  if (paths.empty()) paths = paths_of(change, [](const ChangedPath&) { return true; });
  std::string cause =
      paths.empty() ? "the plan does not show what differs" : "the configuration and the state differ in " + paths;
  if (!forcing.empty()) cause += ", which forces replacement";
  if (!change.previous_address.empty())
    cause += "; it is moved from " + change.previous_address + ", see `tfreach moves`";
  if (!change.drift.empty()) cause += "; something in it has also changed outside Terraform";
  return cause;
}

}  // namespace tfreach::query
