#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "query/columns.hpp"
#include "query/gaps.hpp"
#include "query/session.hpp"
#include "query/subject.hpp"
#include "schema/certainty.hpp"
#include "schema/condition.hpp"
#include "schema/failure.hpp"
#include "schema/link.hpp"
#include "schema/prediction.hpp"

namespace tfreach::query {

// A real plan that is not in the store.
struct ProposedPlan {
  const Snapshot* snapshot = nullptr;
  std::optional<std::string> workspace;  // by default, the one that has its objects
};

struct BlastRequest {
  enum class Kind {
    replace,  // as `terraform plan -replace`
    destroy,  // as `terraform plan -destroy -target`, which also destroys all that depends on the target
    lost,     // it was deleted outside Terraform, so the next plan creates it again
    change,   // a new known value for each of `arguments`
    plan,     // the changes of `plans`
    edit,     // the changes of `predicted`
  };
  Kind kind = Kind::replace;
  std::vector<Subject> subjects;
  std::vector<std::string> arguments;
  std::vector<ProposedPlan> plans;
  std::span<const PredictedPlan> predicted;  // each after those that it reads
};

enum class EffectKind {
  replace,
  update,
  read,  // a data source's read is put off until apply
  destroy,
  dangling,  // it holds the old id, and no plan will mend that
  change,    // of an output or a data source that is a subject
  create,    // of a subject that is lost, or that a proposed plan adds
  gone,      // of a subject that is named by an identifier that it no longer has
  // Only an edit brings these:
  move,  // and nothing else changes
  import,
  forget,
  // These are only steps on the way, and no answer has them.
  relay,   // it passes the value on: an output, a wide value, or a reader of another workspace
  reread,  // a data source is read again during the plan
  note,    // nothing spreads, but the flow's kind may mean a failure, a limit or a condition to check
};
constexpr auto names_of(EffectKind) {
  return name_list("replace", "update", "read", "delete", "dangling", "change", "create", "gone", "move", "import",
                   "forget", "relay", "reread", "note");
}

// What happens to one instance, or to an output that is the subject.
struct Effect {
  std::int64_t id = 0;
  std::string workspace;
  std::string address;
  EffectKind kind = EffectKind::replace;
  std::optional<Doubt> doubt;
  bool is_subject = false;

  std::optional<std::size_t> via;  // the effect that leads to this one
  std::size_t depth = 0;
  std::optional<FlowKind> flow;  // what brought it: a flow, a link, or else only the order of destroying
  std::optional<LinkKind> link;
  std::string argument;
  std::string attribute;  // of `via`
  std::string through;    // the output or the data source by which it came from another workspace
  std::string evidence;
  std::optional<LinkEvidence> guess;  // what that link rests on, if it is guessed

  std::string type;
  std::string cloud_id;
  std::optional<std::string> owner;
  bool is_deposed = false;          // it is a deposed object that a proposed plan destroys
  bool is_lost = false;             // it was deleted outside Terraform
  Action pending;                   // what its workspace's own plan does to it already
  bool is_replaced_anyway = false;  // this change alone would only update it
  bool creates_first = false;
  bool stateful = false;  // it holds data, and is replaced, destroyed or lost

  // Only `preview` sets these:
  Place edit;                    // the line behind it
  std::string previous_address;  // if it moves
  std::vector<PredictedChange> changes;
  Action of_output;  // for an output: create, update or destroy

  Certainty certainty() const { return certainty_given(doubt); }
  bool loses_object() const { return kind == EffectKind::replace || kind == EffectKind::destroy; }
};

// What a look-up asks of one attribute: any of these values. An empty one is not kept.
struct SearchedValues {
  std::string attribute;
  std::vector<std::string> values;
  TFREACH_COLUMNS(attribute, values)
};

// Why a plan would fail.
struct Failure {
  std::string workspace;
  std::string address;
  FailureReason reason = FailureReason::prevent_destroy;
  Certainty certainty = Certainty::certain;
  std::string argument;  // the missing output, or the detail of a PredictedFailure
  // These are for a look-up that misses its object, where the store has the search:
  std::vector<SearchedValues> searched;  // what the object no longer satisfies
  std::string via_workspace;
  std::string via;  // the object
  bool via_is_destroyed = false;
  bool until_repaired = false;  // the object is lost, and is found again once it is created
  std::optional<std::string> owner;
  // Only `preview` sets these:
  Place place;  // at which Terraform reports it
  Place edit;   // the line behind it
};

// An object that lies inside one that is deleted. The cloud deletes it too, or refuses, and no plan shows either.
struct Content {
  std::string workspace;
  std::string address;
  std::string container_workspace;
  std::string container;
  Certainty certainty = Certainty::certain;
  bool stateful = false;
  std::optional<std::string> cloud_id;
  std::optional<std::string> owner;
  TFREACH_COLUMNS(workspace, address, container_workspace, container, certainty, stateful, cloud_id, owner)
};

// An `action` block that the apply would run.
struct InvokedAction {
  std::string workspace;
  std::string address;       // without keys
  std::string event;         // such as `after_update`
  std::string triggered_by;  // an instance
  Certainty certainty = Certainty::certain;
  TFREACH_COLUMNS(workspace, address, event, triggered_by, certainty)
};

struct RecheckedCondition {
  std::string workspace;
  std::string address;
  ConditionKind kind{};
  std::optional<std::string> expression;
  std::optional<std::string> error_message;
  std::optional<std::string> file;
  std::optional<int> line;
  TFREACH_COLUMNS(workspace, address, kind, expression, error_message, file, line)
};

struct Blast {
  std::vector<Effect> effects;  // the subjects too; by workspace, in the order of applying, then by depth
  std::vector<Failure> failures;
  std::vector<Content> contents;  // by container, those with data first
  std::vector<Holder> holders;    // of the identifiers of a subject that is lost or gone
  std::vector<InvokedAction> actions;
  std::vector<RecheckedCondition> conditions;
  std::vector<std::pair<std::string, std::string>> unaffected;  // workspace and address
  std::vector<std::string> apply_order;
  std::vector<std::string> subject_workspaces;
  std::vector<std::string> gone_workspaces;  // those of the subjects that are gone
  std::vector<std::string> workspaces;       // all that the answer rests on
  Gaps gaps;
  bool replaces_first_subject = false;  // false if that is an output or a data source
};

// Thrown for a request that has no answer. The comments say what `names` holds.
struct BlastRefusal : std::exception {
  enum Code {
    deposed_object,     // the subject
    not_an_object,      // the subject, which is a local, say
    no_plan_or_state,   // the subject
    no_instances,       // the subject
    destroys_data,      // nothing
    loses_no_object,    // nothing; only a managed resource can be lost
    gone_object,        // the identifier, and the address that had it
    not_managed,        // nothing; only a managed resource has arguments to change
    empty_argument,     // nothing
    computed_argument,  // the argument and the type
    unknown_argument,   // the argument, the type, and the nearest arguments
    not_a_plan,         // nothing
    unclear_workspace,  // the likeliest; `counts` has the plan's objects in each, and then in all
    planned_twice,      // the workspace
  };
  explicit BlastRefusal(Code why, std::vector<std::string> what = {}) : code(why), names(std::move(what)) {}

  Code code;
  std::vector<std::string> names;
  std::vector<std::size_t> counts;
  std::optional<std::size_t> plan;  // the position of the plan that it is about, in the request
};

Blast blast_radius(Session& session, const BlastRequest& request);

}  // namespace tfreach::query
