#include "cli/why/causes.hpp"

#include <fmt/core.h>

#include <map>

#include "cli/links/report.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

using enum query::ActionReason;

const std::map<query::ActionReason, std::string_view> kReasons{
    {replace_by_request, "its replacement was requested with -replace"},
    {replace_because_tainted, "it is tainted"},
    {replace_by_triggers, "its replace_triggered_by fired, and the inputs do not show on what"},
    {delete_because_no_resource_config, "its block is no longer in the configuration"},
    {delete_because_no_module, "its module instance is no longer in the configuration"},
    {delete_because_wrong_repetition, "its block changed between count, for_each and neither; see `tfreach moves`"},
    {delete_because_count_index, "its index is past the block's count"},
    {delete_because_each_key, "its key is no longer in the block's for_each"},
    {delete_because_no_move_target, "it is moved to an address that the configuration does not have"},
    {delete_because_enabled_false, "its block is no longer enabled"},
    {read_because_config_unknown, "its configuration is unknown until apply, and the inputs do not show from where"},
    {read_because_dependency_pending, "something that it depends on changes, and the inputs do not show what"},
    {read_because_check_nested, "it is in a check block, which is read again at apply"}};

std::string own_reason(const Action& action, const query::RootCause& cause) {
  if (action == Action::forget) return "a removed block takes it out of the state";
  if (const auto known = kReasons.find(cause.reason); known != kReasons.end()) return std::string(known->second);
  if (action == Action::create)
    return cause.drift == Action::destroy ? "it was deleted outside Terraform"
                                          : "it is in the configuration and not in the state";
  if (action != Action::update && action != Action::replace)
    return cause.reason == none ? "the plan gives no reason" : "the plan's reason is " + cause.reason_word;

  const std::string paths = some_of(cause.paths);
  std::string text =
      paths.empty() ? "the plan does not show what differs" : "the configuration and the state differ in " + paths;
  if (cause.changes_only_marks) text = "only the sensitive mark of " + paths + " changes, and no value";
  if (cause.paths_force_replacement) text += ", which forces replacement";
  if (!cause.previous_address.empty()) text += "; it is moved from " + cause.previous_address + ", see `tfreach moves`";
  if (cause.drift != Action::none) text += "; something in it has also changed outside Terraform";
  return text;
}

struct CauseWording {
  const query::ExplainedChange& change;
  const std::vector<query::ExplainedChange>& changes;

  std::string name_at(std::size_t position) const {
    const query::ExplainedChange& producer = changes[position];
    return producer.is_applied() ? producer.workspace + ':' + producer.address : producer.address;
  }

  std::string operator()(const query::RootCause& cause) const {
    std::string text = own_reason(change.action, cause);
    if (const auto& moved = cause.moved_producer) {
      text += fmt::format("; {} reads {}, which is moved from {}, see `tfreach moves`", moved->argument, moved->address,
                          moved->previous_address);
    }
    return cause.reads_data ? text + "; what a data source reads may be behind that" : text;
  }

  std::string operator()(const query::ThroughFlow& flow) const {
    const std::string what = name_at(flow.producer) + (flow.attribute.empty() ? "" : '.' + flow.attribute);
    const std::string through = (flow.through.empty() ? "" : ", through " + flow.through) + note_on_guess(flow.guess);
    if (flow.kind == FlowKind::trigger) return "replace_triggered_by fired on " + what;
    if (flow.kind == FlowKind::defer) {
      return fmt::format("its read waits for {}, because of {}", name_at(flow.producer),
                         change.argument.empty() ? "a dependency" : change.argument);
    }
    if (flow.kind == FlowKind::key) return "its for_each key comes from " + what + through;
    const char* verb = change.action == Action::replace ? "forces replacement, and comes from"
                       : change.action == Action::read  ? "is unknown, as it comes from"
                                                        : "comes from";
    return fmt::format("{} {} {}{}", change.argument, verb, what, through);
  }

  std::string operator()(const query::UnknownFromDependency& cause) const {
    return "an unknown value forces replacement, and it depends on " + name_at(cause.producer);
  }

  std::string operator()(const query::BlockResized& cause) const {
    return fmt::format("its {} reads a block that {} {}", change.argument,
                       changes[cause.producer].action == Action::create ? "gains" : "loses", name_at(cause.producer));
  }

  std::string operator()(const query::AppliedUpstream& cause) const {
    const std::string after = cause.after.value_or("another value");
    if (cause.proof == query::AppliedUpstream::Proof::no_owner) {
      return fmt::format(
          "its {} is now {}, and no workspace has the one that was read; the store has no earlier night to show when",
          cause.attribute, after);
    }
    return fmt::format("it was {} before {}: its {} went from {} to {}",
                       change.action == Action::replace ? "replaced" : "changed", cause.changed_at, cause.attribute,
                       cause.before, after);
  }

  std::string operator()(const query::LeftDeposed&) const {
    return "it is left over from a create_before_destroy replacement that did not finish";
  }
};

}  // namespace

std::string describe_cause(const query::ExplainedChange& change, const std::vector<query::ExplainedChange>& changes) {
  return std::visit(CauseWording{change, changes}, change.cause);
}

}  // namespace tfreach::cli
