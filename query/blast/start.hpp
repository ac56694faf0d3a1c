#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "query/blast/object_change.hpp"
#include "query/blast/spread.hpp"
#include "schema/address.hpp"
#include "schema/search.hpp"

namespace tfreach::query {

// A row of objects.sql.
struct StoredObject {
  std::int64_t id = 0;
  std::int64_t node = 0;
  NodeKind kind{};
  std::string type;
  std::string cloud_id;
  Action action;
  bool in_state = false;
  bool create_before_destroy = false;
  bool prevent_destroy = false;
  bool is_catalogued = false;
  std::string requirement;
  bool catalogue_fits = true;
  TFREACH_COLUMNS(id, node, kind, type, cloud_id, action, in_state, create_before_destroy, prevent_destroy,
                  is_catalogued, requirement, catalogue_fits)
};
std::vector<StoredObject> objects_of(Session& session, const std::vector<std::int64_t>& instances);

// A row of ordered_after.sql.
struct OrderedAfter {
  std::int64_t node = 0;
  std::int64_t id = 0;  // 0 for a node with no managed instance
  std::string address;
  bool in_state = false;
  TFREACH_COLUMNS(node, id, address, in_state)
};

// A SearchTerm with its reader's name; a row of search_terms.sql.
struct ReaderTerm {
  std::int64_t reader = 0;  // 0 for one of a proposed plan that the store lacks
  std::string workspace;
  std::string address;
  std::string object;
  std::string argument;
  std::string attribute;
  std::string value;
  SearchBasis basis{};
  TFREACH_COLUMNS(reader, workspace, address, object, argument, attribute, value, basis)
};

// Where a blast starts.
struct Start {
  std::vector<Arrival> arrivals;
  std::vector<StoredObject> objects;            // those of the subjects
  std::vector<OrderedAfter> dependents;         // the subjects' nodes, and all that depends on them
  std::map<std::int64_t, std::string> planned;  // the workspaces that have a plan, real or predicted
  std::vector<ObjectChange> changes;            // all that those plans do
  std::vector<ReaderTerm> terms;                // of the look-ups in those plans
  std::vector<Effect> unstored;         // planned changes of objects that the store lacks; nothing spreads from them
  std::vector<GoneId> gone;             // the subjects that are gone
  std::vector<HolderId> holders;        // of the identifiers of gone and lost subjects
  std::vector<Failure> failures;        // of look-ups among the holders, and those that an edit causes
  std::vector<std::string> workspaces;  // of the subjects
  Gaps gaps;

  // Only `preview` sets these:
  bool is_edit = false;
  std::vector<Effect> predicted;  // all that evaluation found, each after its `via`
  std::vector<RecheckedCondition> conditions;
  std::set<std::int64_t> unproven;       // planned workspaces in which evaluation found nothing, and met a gap
  std::set<std::int64_t> same_searches;  // look-ups in planned workspaces whose stored terms still hold
  std::vector<std::pair<std::string, std::string>> reads;  // a planned workspace, and one that is applied before it

  // Each takes the id of an instance or a node.
  bool has_plan(std::int64_t id) const;
  bool has_other_search(std::int64_t reader) const { return has_plan(reader) && !same_searches.contains(reader); }
  // Whether the change comes from one evaluated workspace to another, whose prediction has taken it in.
  bool is_evaluated(const Arrival& arrival) const;
};

// One for each kind of request.
Start replacing(Session& session, const BlastRequest& request);
Start destroying(Session& session, const BlastRequest& request);
Start losing(Session& session, const BlastRequest& request);
Start changing(Session& session, const BlastRequest& request);
Start proposing(Session& session, const BlastRequest& request);
Start editing(Session& session, const BlastRequest& request);

// Adds a subject that is gone already. It starts from the objects that still hold its identifiers.
void add_gone_subject(Session& session, const GoneId& gone, Start& start);

// The arrival for a new, known value of the argument, with the effect that the catalogue gives. The caller sets its
// `id`.
Arrival new_value_of(Session& session, const StoredObject& object, const std::string& argument);

}  // namespace tfreach::query
