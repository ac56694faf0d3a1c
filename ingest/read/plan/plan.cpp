#include "ingest/read/plan/plan.hpp"

#include <algorithm>

#include "ingest/read/plan/changes.hpp"
#include "ingest/read/plan/configuration.hpp"
#include "ingest/read/state/checks.hpp"
#include "ingest/read/state/sensitive.hpp"
#include "ingest/read/state/state_json.hpp"
#include "schema/time.hpp"

namespace tfreach::ingest {
namespace {

// Whether some block that shows neither `count` nor `for_each` has no instance. Any key will do, because a plan leaves
// out a `for_each` like `toset(["a"])`. At this point the workspace has a node only for each block with an instance.
bool lacks_an_instance(const Module& module, const Workspace& workspace) {
  const auto repeats = [](const BlockArgument& a) {
    return a.kind == LabelKind::count || a.kind == LabelKind::for_each;
  };
  return std::any_of(module.declarations.begin(), module.declarations.end(), [&](const Declaration& declaration) {
    if (std::any_of(declaration.arguments.begin(), declaration.arguments.end(), repeats)) return false;
    const Address address = address_in(module.path, declaration.address);
    if (address.kind == NodeKind::resource) return !workspace.find_node(address);
    const auto child = module.children.find(address.name);
    return address.kind == NodeKind::module && child != module.children.end() &&
           lacks_an_instance(workspace.configuration.modules[child->second], workspace);
  });
}

class PlanReader {
 public:
  PlanReader(const Document& document, Workspace& workspace) : document_(document), workspace_(workspace) {}

  void read() {
    JsonCursor::read_document(document_, [&](std::string_view key, JsonCursor& value) {
      read_header(key, value);
      read_body(key, value);
    });
    add_instances();
    for (const auto& [name, change] : output_changes_) add_output_change(name, change, workspace_);
    for (const auto& [name, variable] : variables_.members()) workspace_.variables.emplace(name, variable["value"]);
    read_configuration(configuration_, format_version_ != "0.1", document_.name, workspace_);
    workspace_.complete = complete_.value_or(true) && !workspace_.errored && (complete_ || !looks_targeted());
    warn();
  }

 private:
  void read_header(std::string_view key, JsonCursor& value) {
    if (key == "format_version") {
      format_version_ = value.text();
      if (const auto major = format_version_.substr(0, format_version_.find('.')); major.size() > 1 || major > "1") {
        value.fail("plans of a format_version after 1.x are not supported; upgrade tfreach");
      }
    }
    if (key == "terraform_version") workspace_.terraform_version = value.text();
    if (key == "timestamp") workspace_.captured_at = parse_timestamp(value.text());
    if (key == "errored") workspace_.errored = value.is_true();
    if (key == "complete" && value.kind() == Json::Kind::boolean) complete_ = value.is_true();
  }

  void read_body(std::string_view key, JsonCursor& value) {
    JsonArena& arena = workspace_.arena;
    if (key == "variables") variables_ = value.read(arena);
    if (key == "configuration") configuration_ = value.read(arena);
    if (key == "checks") workspace_.checks = read_checks(value.read(arena));
    if (key == "condition_results") workspace_.checks = read_condition_results(value.read(arena));
    if (key == "resource_changes") read_resource_changes(value);
    if (key == "prior_state") prior_state_ = read_prior_state(value, known_, arena);
    if (key == "planned_values") read_planned(value);
    if (key == "resource_drift") {
      drift_.clear();
      value.each_item([&](JsonCursor& entry) { drift_.push_back(read_resource_change(entry, arena)); });
    }
    if (key == "deferred_changes") read_deferred_changes(value);
    if (key == "output_changes") {
      output_changes_.clear();
      value.each_member([&](std::string_view name, JsonCursor& change) {
        output_changes_[std::string(name)] = read_change(change, arena);
      });
    }
  }

  void read_resource_changes(JsonCursor& list) {
    changes_.clear();
    known_.clear();
    list.each_item([&](JsonCursor& entry) {
      const ResourceChange& added = changes_.emplace_back(read_resource_change(entry, workspace_.arena));
      if (added.deposed.empty() && !added.change.before.is_null()) known_.insert(added.address_text);
    });
  }

  void read_deferred_changes(JsonCursor& list) {
    deferred_.clear();
    list.each_item([&](JsonCursor& entry) {
      entry.each_member([&](std::string_view key, JsonCursor& value) {
        if (key == "resource_change") deferred_.push_back(read_resource_change(value, workspace_.arena));
      });
    });
  }

  // `resource_changes` repeats the objects of `planned_values`. Only the outputs are then read, because an old plan
  // says nowhere else which of them are sensitive.
  void read_planned(JsonCursor& values) {
    if (!document_.has("resource_changes")) {
      planned_ = read_planned_values(values, workspace_.arena);
      return;
    }
    values.each_member([&](std::string_view key, JsonCursor& value) {
      if (key == "outputs") planned_.outputs = value.read(workspace_.arena);
    });
  }

  void add_instances() {
    workspace_.instances.reserve(changes_.size());
    for (ResourceChange& change : changes_) add_resource_change(std::move(change), workspace_);
    if (workspace_.instances.size() < changes_.size()) {
      workspace_.warn("duplicate-instance", "the plan lists an instance more than once, and the last entry is taken");
    }
    listed_ = workspace_.instances.size();
    for (ResourceChange& change : deferred_) {
      change.change.actions = {"deferred"};
      add_resource_change(std::move(change), workspace_);
    }
    add_drift(std::move(drift_), workspace_);
    add_state(std::move(prior_state_), Origin::plan, workspace_);
    for (StateObject& object : planned_.objects) {
      const InstanceId id = workspace_.add_instance(object.address, object.deposed, Origin::plan);
      workspace_.instances[id].provider = std::move(object.provider);
      workspace_.values[id].after = object.values;
      mark_sensitive(object.sensitive, object.values, id, workspace_);
    }
    add_outputs(planned_.outputs, workspace_);
  }

  // Managed objects for which the plan lists no action, not even `no-op`.
  std::size_t count_omitted() const {
    const auto unlisted = std::span(workspace_.instances).subspan(listed_);
    return std::count_if(unlisted.begin(), unlisted.end(), [](const RecordedInstance& instance) {
      return instance.address.kind == NodeKind::resource && instance.actions.empty() && instance.drift != "delete";
    });
  }

  // OpenTofu, and Terraform before 1.8, leave no mark of `-target`.
  bool looks_targeted() const {
    if (listed_ == 0) return false;
    if (count_omitted() > 0) return true;
    // A destroy plan lists only what exists, and from OpenTofu 1.11 a block can be disabled without a trace.
    const auto stays = [](const RecordedInstance& i) { return !i.actions.empty() && i.actions.front() != "delete"; };
    return is_before(workspace_.terraform_version, 1, 11, 0) && !workspace_.configuration.modules.empty() &&
           std::any_of(workspace_.instances.begin(), workspace_.instances.end(), stays) &&
           lacks_an_instance(workspace_.configuration.modules.front(), workspace_);
  }

  void warn() {
    if (workspace_.errored) {
      workspace_.warn("partial-plan", "the plan failed, so it is partial: changes that follow the failure are missing");
    } else if (!workspace_.complete) {
      workspace_.warn("partial-plan",
                      "the plan is partial, as with -target: it says nothing of the instances that it omits");
    } else if (listed_ == 0 && count_omitted() > 0) {
      workspace_.warn("no-actions", "the plan lists no actions, as with -refresh-only: pending changes are not known");
    }
    // Terraform leaves it out only when nothing exists, so this plan was trimmed.
    const auto exists = [](const RecordedInstance& instance) { return instance.in_state; };
    if (!workspace_.complete && !document_.has("prior_state") &&
        std::any_of(workspace_.instances.begin(), workspace_.instances.end(), exists)) {
      workspace_.warn("no-prior-state", "the plan has no `prior_state`, so it does not show all that exists");
    }
  }

  const Document& document_;
  Workspace& workspace_;

  std::string format_version_;
  std::optional<bool> complete_;
  Json variables_;
  Json configuration_;
  std::vector<ResourceChange> changes_;
  std::vector<ResourceChange> deferred_;
  std::vector<ResourceChange> drift_;
  std::map<std::string, PlannedChange> output_changes_;
  KnownAddresses known_;
  State prior_state_;
  State planned_;
  std::size_t listed_ = 0;  // the first instances of the workspace are those of `resource_changes`
};

}  // namespace

void read_plan(const Document& document, Workspace& workspace) { PlanReader(document, workspace).read(); }

}  // namespace tfreach::ingest
