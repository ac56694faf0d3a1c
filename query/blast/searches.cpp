// Which look-ups a change breaks.
//
// Say `app` finds a VPC by the tag Name = "main", and a plan of `network` makes that "core". No value that `app` reads
// changes, so the spread never gets there. Instead each changed object leads, by its producer keys, to the searches
// that found it. Their terms are tried on the object as it will be, and then on the others of its type that change with
// it, since one of them may take the name over. A term that the change itself reaches is left out: it will ask for the
// new value.
#include "query/blast/searches.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "query/blast/criterion.hpp"
#include "query/blast/search_terms.sql.hpp"
#include "query/blast/searched_keys.sql.hpp"
#include "query/blast/termless_readers.sql.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"

namespace tfreach::query {
namespace {

struct Search {
  std::int64_t reader = 0;
  std::string workspace;
  std::string address;
  std::map<std::string, Criterion> criteria;  // by argument
};

// The changes that the spread predicts, besides those that the start has.
std::vector<ObjectChange> predicted_changes(Session& session, const Start& start,
                                            const std::vector<Arrival>& arrivals) {
  std::set<std::int64_t> given;
  for (const ObjectChange& change : start.changes) given.insert(change.id);
  std::map<std::int64_t, ObjectChange> by_id;
  for (const Arrival& arrival : arrivals) {
    const bool loses = arrival.ends_object();
    if ((!loses && arrival.effect != EffectKind::update) || given.contains(arrival.id)) continue;
    ObjectChange& change =
        by_id.try_emplace(arrival.id, ObjectChange{arrival.id, arrival.workspace, arrival.address, "", Action::update})
            .first->second;
    if (loses && (change.action == Action::update || !arrival.doubt) && change.action != Action::destroy) {
      change.action = arrival.effect == EffectKind::destroy ? Action::destroy : Action::replace;
      change.doubt = arrival.doubt;
    }
    if (arrival.flow != FlowKind::value || arrival.after_apply == AfterApply::same) continue;
    const bool differs = arrival.after_apply == AfterApply::differs && (arrival.via == 0 || !arrival.doubt);
    change.paths.push_back({.path = arrival.argument, .unknown = !differs});
  }
  std::vector<std::int64_t> ids;
  ids.reserve(by_id.size());
  for (const auto& [id, change] : by_id) ids.push_back(id);
  std::vector<ObjectChange> changes;
  for (StoredObject& object : objects_of(session, ids)) {
    if (object.kind == NodeKind::resource && object.in_state)
      changes.emplace_back(std::move(by_id[object.id])).type = std::move(object.type);
  }
  return changes;
}

class SearchJudge {
 public:
  SearchJudge(Session& session, const Start& start, const std::vector<Arrival>& arrivals)
      : session_(session), start_(start), arrivals_(arrivals), changes_(start.changes) {}

  BrokenSearches run() && {
    const bool has_terms = !session_.look_up("SELECT 1 FROM _search_term LIMIT 1").empty() || !start_.terms.empty();
    if (has_terms) {
      for (ObjectChange& change : predicted_changes(session_, start_, arrivals_)) changes_.push_back(std::move(change));
      index_changes();
      for (const auto& [key, search] : searches()) {
        for (const Found& found : found_by_[std::get<0>(key)]) judge(search, found);
      }
    }
    note_termless_readers();
    for (const auto& [workspace, readers] : unclear_)
      broken_.gaps.push_back({Gap::Code::unknown_search, workspace, {readers.begin(), readers.end()}});
    return std::move(broken_);
  }

 private:
  struct Found {
    ObjectChange* change = nullptr;
    bool is_sure = false;  // it is the very object that was found, and not only one like it
  };

  void index_changes() {
    std::unordered_map<std::int64_t, ObjectChange*> by_id;
    std::vector<std::int64_t> ids;
    for (ObjectChange& change : changes_) {
      if (change.after) successors_[change.type].push_back(&change);
      if (change.id == 0) continue;
      by_id[change.id] = &change;
      ids.push_back(change.id);
      found_by_[any_of_type(change.type)].push_back({&change, false});
    }
    const Parameters wanted{{"instances", json_array(ids)}, {"all", !start_.terms.empty()}};
    for (const Row row : session_.look_up(embedded::searched_keys_sql, wanted)) {
      const std::int64_t id = row["producer"].integer();
      found_by_[row["key"].text()].push_back({by_id[id], row["is_shared"].integer() == 0});
      if (row["is_generated"].integer() != 0) generated_[id].push_back(row["key"].text());
    }
    for (const Arrival& arrival : arrivals_) {
      const bool is_fed = arrival.flow == FlowKind::value ||
                          (arrival.link && arrival.link != LinkKind::pasted && arrival.link != LinkKind::lookup);
      if (is_fed) reached_[arrival.id].push_back(arrival.argument);
    }
  }

  // The searches that found a changed object, by that object and the reader's workspace and address. The searches in a
  // proposed plan take the place of its workspace's stored ones.
  std::map<std::tuple<std::string, std::string, std::string>, Search> searches() {
    std::vector<Cell> objects;
    objects.reserve(found_by_.size());
    for (const auto& [key, found] : found_by_) objects.emplace_back(key);
    auto terms = rows_as<ReaderTerm>(session_.look_up(embedded::search_terms_sql, {{"objects", json_array(objects)}}));
    std::erase_if(terms, [&](const ReaderTerm& term) { return start_.has_other_search(term.reader); });
    terms.insert(terms.end(), start_.terms.begin(), start_.terms.end());
    std::map<std::tuple<std::string, std::string, std::string>, Search> all;
    for (const ReaderTerm& term : terms) {
      Search& search = all.try_emplace({term.object, term.workspace, term.address},
                                       Search{term.reader, term.workspace, term.address})
                           .first->second;
      search.criteria.try_emplace(term.argument, Criterion{{term.attribute}, term.argument, term.basis})
          .first->second.values.push_back(term.value);
    }
    return all;
  }

  // Whether the change also reaches the criterion's argument. Without source, a flow may name a nested block's argument
  // and not say which of the blocks.
  bool follows_change(const Search& search, const Criterion& criterion) {
    return std::ranges::any_of(reached_[search.reader], [&](const std::string& argument) {
      return overlaps(argument, criterion.argument) || overlaps(argument, schema_path(criterion.argument));
    });
  }

  const std::vector<Attribute>& values_before(ObjectChange& change) {
    if (change.before) return *change.before;
    change.before.emplace();
    const auto* sql = "SELECT path, value, role FROM _attribute WHERE instance = :id AND deposed = ''";
    for (const Row row : session_.look_up(sql, {{"id", change.id}})) {
      Attribute& value = change.before->emplace_back(Attribute{row["path"].text(), row["value"].text()});
      read_cell(row["role"], value.role);
    }
    return *change.before;
  }

  // The criteria that decide whether the search still finds the object, each tied to an attribute of it. None if the
  // search may have found another object, and its values do not show that it was this one.
  std::vector<Criterion> deciding_criteria(const Search& search, const Found& found) {
    std::vector<Criterion> criteria;
    for (auto [argument, criterion] : search.criteria) {
      const bool has_value = !criterion.values.front().empty();
      const bool fits = tie_to_attribute(criterion, values_before(*found.change), generated_[found.change->id]);
      if (!found.is_sure && (!fits || !has_value || criterion.old.empty())) return {};
      if (fits && !follows_change(search, criterion)) criteria.push_back(std::move(criterion));
    }
    return criteria;
  }

  // The best that any other changed object of its type does.
  Match match_of_successor(const std::vector<Criterion>& criteria, const ObjectChange& lost) {
    Match best = Match::no;
    for (const ObjectChange* other : successors_[lost.type]) {
      if (other != &lost) best = std::max(best, match_of_other(criteria, *other));
    }
    return best;
  }

  void judge(const Search& search, const Found& found) {
    const std::vector<Criterion> criteria = deciding_criteria(search, found);
    if (criteria.empty()) return;
    broken_.judged.insert(search.reader);

    const ObjectChange& change = *found.change;
    const bool is_destroyed = change.action == Action::destroy;
    Failure failure{.workspace = search.workspace,
                    .address = search.address,
                    .reason = FailureReason::missing_object,
                    .certainty = Certainty::possible,
                    .via_workspace = change.workspace,
                    .via = change.address,
                    .via_is_destroyed = is_destroyed};
    bool is_unclear = false;
    for (const Criterion& criterion : criteria) {
      const Match match = match_of_found(criterion, change);
      if (match == Match::yes) continue;
      if (criterion.basis == SearchBasis::guessed) {
        is_unclear = true;
        continue;
      }
      failure.searched.push_back(search.criteria.at(criterion.argument));
      // A new argument alone may break the search. Otherwise it takes the action, which may be in doubt.
      const bool is_in_doubt = change.doubt && (is_destroyed || match_of_new_values(criterion, change) != Match::no);
      if (match == Match::no && found.is_sure && criterion.basis == SearchBasis::configured && !is_in_doubt)
        failure.certainty = Certainty::certain;
    }
    if (failure.searched.empty() && !is_destroyed) {
      if (is_unclear) unclear_[search.workspace].insert(search.workspace + ':' + search.address);
      return;
    }
    // If another object takes over, the look-up does not fail, but reads other values.
    const Match successor = match_of_successor(criteria, change);
    if (successor != Match::no && change.action == Action::update && change.after && search.reader != 0 &&
        search.workspace != change.workspace)
      broken_.rereads.push_back(
          {.id = search.reader, .effect = EffectKind::reread, .unknown = false, .via = change.id});
    if (successor == Match::yes && !failure.searched.empty()) return;
    if (successor != Match::no) failure.certainty = Certainty::possible;
    broken_.failures.push_back(std::move(failure));
  }

  // A new name or tag may break a look-up whose terms the store lacks, as when an earlier release wrote it.
  void note_termless_readers() {
    std::set<std::int64_t> renamed;
    for (const Arrival& arrival : arrivals_) {
      const std::string_view name = root_of(arrival.argument);
      const bool is_new = arrival.via == 0 && arrival.after_apply == AfterApply::differs && arrival.flow;
      if (is_new && (follows(Convention::searchable, name) || follows(Convention::tags, name)))
        renamed.insert(arrival.id);
    }
    if (renamed.empty()) return;
    for (const Row row : session_.look_up(embedded::termless_readers_sql, {{"instances", cell_from(renamed)}}))
      unclear_[row["workspace"].text()].insert(row["workspace"].text() + ':' + row["address"].text());
  }

  Session& session_;
  const Start& start_;
  const std::vector<Arrival>& arrivals_;
  std::vector<ObjectChange> changes_;
  std::map<std::string, std::vector<Found>> found_by_;                    // by a term's `object`
  std::map<std::string, std::vector<const ObjectChange*>> successors_;    // by type, those with known new values
  std::unordered_map<std::int64_t, std::vector<std::string>> generated_;  // each object's random identifiers
  std::unordered_map<std::int64_t, std::vector<std::string>> reached_;    // the arguments that get a new value
  std::map<std::string, std::set<std::string>> unclear_;                  // readers, by workspace
  BrokenSearches broken_;
};

}  // namespace

BrokenSearches broken_searches(Session& session, const Start& start, const std::vector<Arrival>& arrivals) {
  return SearchJudge(session, start, arrivals).run();
}

std::vector<Failure> failures_until_repair(Session& session, const Start& start, const std::vector<Arrival>& arrivals) {
  std::vector<Arrival> deletions;
  std::set<std::int64_t> lost;
  std::set<std::pair<std::string, std::string>> deferred;
  for (const Arrival& arrival : arrivals) {
    if (arrival.effect == EffectKind::create && lost.insert(arrival.id).second)
      deletions.emplace_back(arrival).effect = EffectKind::destroy;
    if (arrival.effect == EffectKind::read && std::ranges::count(start.workspaces, arrival.workspace) > 0)
      deferred.emplace(arrival.workspace, arrival.address);
  }
  if (lost.empty()) return {};
  BrokenSearches broken = broken_searches(session, start, deletions);
  // Where the store lacks the search, it still has the link.
  for (const Arrival& arrival : arrivals) {
    if (arrival.needs_looked_up_object() && lost.contains(arrival.via) && !broken.judged.contains(arrival.id))
      broken.failures.push_back(
          {arrival.workspace, arrival.address, FailureReason::missing_object, Certainty::possible});
  }
  std::erase_if(broken.failures, [&](const Failure& one) { return deferred.contains({one.workspace, one.address}); });
  for (Failure& failure : broken.failures) failure.until_repaired = true;
  return std::move(broken.failures);
}

}  // namespace tfreach::query
