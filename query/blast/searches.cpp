// Which look-ups a change breaks.
//
// Say `app` finds a VPC by the tag Name = "main", and a plan of `network` makes that "core". No value that `app` reads
// changes, so the spread never gets there. Instead each changed object leads, by its producer keys, to the searches
// that found it. Their terms are tried on the object as it will be, and then on the others of its type that change with
// it, since one of them may take the name over. A term that the change itself reaches is left out: it will ask for the
// new value.
#include "query/blast/searches.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "query/blast/search_terms.sql.hpp"
#include "query/blast/searched_keys.sql.hpp"
#include "query/blast/termless_readers.sql.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"

namespace tfreach::query {
namespace {

enum class Match { no, maybe, yes };

// One argument of a search, with all the values that it accepts.
struct Criterion : SearchedValues {
  std::string argument;
  SearchBasis basis{};
  std::string path;  // of the attribute that satisfies it today
  std::string old;   // the value there; empty if it is not kept
};

struct Search {
  std::int64_t reader = 0;
  std::string workspace;
  std::string address;
  std::map<std::string, Criterion> criteria;  // by argument
};

bool is_pattern(const std::string& value) { return value.find_first_of("*?") != std::string::npos; }

Match accepts(const Criterion& criterion, const std::string& text) {
  Match best = Match::no;
  for (const std::string& value : criterion.values) {
    std::string pattern;
    for (const char c : value) pattern.append(c == '[' ? "\\" : "").push_back(c);
    if (value == text || fnmatch(pattern.c_str(), text.c_str(), 0) == 0) return Match::yes;
    if (value.empty()) best = Match::maybe;
  }
  return best;
}

// The value at a path. For a tag, that may be among the provider's default ones.
const Attribute* value_at(const std::vector<Attribute>& values, const std::string& path) {
  const std::string_view map = parent_of(path);
  const bool is_tag = follows(Convention::tags, map);
  const auto found = std::ranges::find_if(values, [&](const Attribute& value) {
    const std::string_view other = parent_of(value.path);
    return value.path == path || (is_tag && follows(Convention::merged_tags, other) &&
                                  value.path.substr(other.size()) == path.substr(map.size()));
  });
  return found == values.end() ? nullptr : &*found;
}

// Ties the criterion to the object's attribute of that name, or else to the one that identifies it by such a value: the
// filter `group-name` is a security group's `name`. False if the object does not satisfy it.
bool tie_to_attribute(Criterion& criterion, const std::vector<Attribute>& before) {
  const Attribute* tied = value_at(before, criterion.attribute);
  if (tied == nullptr && !follows(Convention::tags, parent_of(criterion.attribute))) {
    for (const Attribute& value : before) {
      const bool fits = value.role == AttributeRole::own && accepts(criterion, value.value) == Match::yes;
      if (fits && (tied == nullptr || follows(Convention::identity, tied->path))) tied = &value;
    }
  }
  criterion.path = tied == nullptr ? criterion.attribute : tied->path;
  if (tied == nullptr) return true;
  criterion.old = tied->value;
  // A value that is not kept is the object's own, unless it is a filter's, which may be a pattern.
  if (criterion.argument == criterion.attribute && criterion.values.front().empty()) criterion.values = {tied->value};
  return accepts(criterion, tied->value) != Match::no;
}

// Whether the object that the search found, or with `is_other` another, satisfies the criterion after its change.
Match match_after(const Criterion& criterion, const ObjectChange& change, bool is_other) {
  if (change.after) {
    const bool is_tag = follows(Convention::tags, parent_of(criterion.attribute));
    if (const Attribute* value = value_at(*change.after, is_tag ? criterion.attribute : criterion.path))
      return value->value == criterion.old ? Match::yes : accepts(criterion, value->value);
  }
  const bool wants_one =
      criterion.values.size() == 1 && !criterion.values[0].empty() && !is_pattern(criterion.values[0]);
  Match match = is_other ? Match::no : Match::yes;
  for (const Change& changed : change.paths) {
    const bool at_argument = !changed.unknown && overlaps(changed.path, criterion.attribute);
    if (!overlaps(changed.path, criterion.path) && !at_argument) continue;
    if (changed.unknown) {
      match = Match::maybe;
    } else if (!is_other) {
      const bool is_removed = change.after && !criterion.old.empty();
      const bool is_exact = changed.path == criterion.path || changed.path == criterion.attribute;
      if (is_removed || (wants_one && is_exact)) return Match::no;
      match = Match::maybe;
    }
  }
  return match;
}

// The changes that the spread predicts, besides those that the start has.
std::vector<ObjectChange> predicted_changes(Session& session, const Start& start,
                                            const std::vector<Arrival>& arrivals) {
  std::set<std::int64_t> given;
  for (const ObjectChange& change : start.changes) given.insert(change.id);
  std::map<std::int64_t, ObjectChange> by_id;
  for (const Arrival& arrival : arrivals) {
    const bool loses = arrival.effect == EffectKind::replace || arrival.effect == EffectKind::destroy ||
                       arrival.effect == EffectKind::create;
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
        for (const Found& found : found_by_[std::get<0>(key)]) judge(search, *found.change, found.is_sure);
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

  // By object, workspace and address. A proposed workspace's own take the place of its stored ones.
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

  // Without source, a flow may name a nested block's argument and not say which of the blocks.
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

  // An id that was drawn at random never comes back. One that is built from names does, unless one of those changes.
  Match match_of_found(const Criterion& criterion, const ObjectChange& change) {
    if (change.action == Action::destroy) return Match::no;
    const auto is_in_old = [&](const std::string& part) { return criterion.old.find(part) != std::string::npos; };
    const bool is_known = change.after && value_at(*change.after, criterion.path) != nullptr;
    if (change.action != Action::replace || is_known) return match_after(criterion, change, false);
    const Attribute* tied = value_at(*change.before, criterion.path);
    const bool identifies = tied != nullptr && tied->role == AttributeRole::own;
    if (identifies && std::ranges::any_of(generated_[change.id], is_in_old))
      return std::ranges::any_of(criterion.values, is_pattern) ? Match::maybe : Match::no;
    if (!follows(Convention::identity, criterion.path)) return match_after(criterion, change, false);
    Match match = Match::yes;
    for (const Change& changed : change.paths) {
      const Attribute* part = value_at(*change.before, changed.path);
      if (part == nullptr || part->role != AttributeRole::own || !is_in_old(part->value)) continue;
      if (follows(Convention::identity, part->path)) continue;
      if (!changed.unknown) return Match::no;
      if (follows(Convention::usually_searched, part->path)) match = Match::maybe;
    }
    return match;
  }

  // The best that any other object of the same change does.
  Match match_of_successor(const std::vector<Criterion>& criteria, const ObjectChange& lost) {
    Match best = Match::no;
    for (const ObjectChange* other : successors_[lost.type]) {
      if (other == &lost) continue;
      Match match = Match::yes;
      for (const Criterion& criterion : criteria) {
        const auto is_in_old = [&](const std::string& id) { return criterion.old.find(id) != std::string::npos; };
        if (criterion.basis == SearchBasis::guessed) continue;
        match = std::min(match, std::ranges::any_of(generated_[lost.id], is_in_old) && criterion.values.size() == 1
                                    ? Match::no
                                    : match_after(criterion, *other, true));
      }
      best = std::max(best, match);
    }
    return best;
  }

  void judge(const Search& search, ObjectChange& change, bool is_sure) {
    std::vector<Criterion> criteria;
    bool is_recognised = true;
    for (auto [argument, criterion] : search.criteria) {
      const bool fits = tie_to_attribute(criterion, values_before(change));
      is_recognised =
          is_recognised && fits && !criterion.old.empty() && !search.criteria.at(argument).values[0].empty();
      if (fits && !follows_change(search, criterion)) criteria.push_back(std::move(criterion));
    }
    if (!is_sure && !is_recognised) return;
    if (criteria.empty()) return;
    broken_.judged.insert(search.reader);

    const bool is_destroyed = change.action == Action::destroy;
    Failure failure{search.workspace, search.address, FailureReason::missing_object, Certainty::possible};
    failure.via_workspace = change.workspace;
    failure.via = change.address;
    failure.via_is_destroyed = is_destroyed;
    bool is_unclear = false;
    for (const Criterion& criterion : criteria) {
      const Match match = match_of_found(criterion, change);
      if (match == Match::yes) continue;
      if (criterion.basis == SearchBasis::guessed) {
        is_unclear = true;
        continue;
      }
      failure.searched.push_back(search.criteria.at(criterion.argument));
      const bool needs_action = is_destroyed || match_after(criterion, change, false) != Match::no;
      if (match == Match::no && is_sure && criterion.basis == SearchBasis::configured &&
          !(needs_action && change.doubt))
        failure.certainty = Certainty::certain;
    }
    if (failure.searched.empty() && !is_destroyed) {
      if (is_unclear) unclear_[search.workspace].insert(search.workspace + ':' + search.address);
      return;
    }
    const Match successor = match_of_successor(criteria, change);
    if (successor != Match::no && change.action == Action::update && change.after && search.reader != 0 &&
        search.workspace != change.workspace)
      broken_.rereads.push_back(
          {.id = search.reader, .effect = EffectKind::reread, .unknown = false, .via = change.id});
    if (successor == Match::yes && !failure.searched.empty()) return;
    if (successor != Match::no) failure.certainty = Certainty::possible;
    broken_.failures.push_back(std::move(failure));
  }

  // As in a store that an earlier release wrote.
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
  // Where the store lacks the search, it still has the link. A list of what was found only gets shorter.
  for (const Arrival& arrival : arrivals) {
    const bool finds_lost = arrival.link == LinkKind::lookup && lost.contains(arrival.via);
    if (finds_lost && !broken.judged.contains(arrival.id) && !arrival.argument.ends_with(']'))
      broken.failures.push_back(
          {arrival.workspace, arrival.address, FailureReason::missing_object, Certainty::possible});
  }
  std::erase_if(broken.failures, [&](const Failure& one) { return deferred.contains({one.workspace, one.address}); });
  for (Failure& failure : broken.failures) failure.until_repaired = true;
  return std::move(broken.failures);
}

}  // namespace tfreach::query
