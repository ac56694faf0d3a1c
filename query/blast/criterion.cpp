#include "query/blast/criterion.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"

namespace tfreach::query {
namespace {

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

bool is_in_old(const Criterion& criterion, const std::string& part) {
  return criterion.old.find(part) != std::string::npos;
}

// Nothing unless the object's new value is known.
std::optional<Match> match_of_known_value(const Criterion& criterion, const ObjectChange& change) {
  if (!change.after) return std::nullopt;
  const bool is_tag = follows(Convention::tags, parent_of(criterion.attribute));
  const Attribute* value = value_at(*change.after, is_tag ? criterion.attribute : criterion.path);
  if (value == nullptr) return std::nullopt;
  return value->value == criterion.old ? Match::yes : accepts(criterion, value->value);
}

// An id or an ARN that is built from names comes back after a replacement, unless one of those names changes.
Match match_of_rebuilt_identifier(const Criterion& criterion, const std::vector<Attribute>& before,
                                  const std::vector<Change>& paths) {
  Match match = Match::yes;
  for (const Change& changed : paths) {
    const Attribute* part = value_at(before, changed.path);
    if (part == nullptr || part->role != AttributeRole::own || !is_in_old(criterion, part->value)) continue;
    if (follows(Convention::identity, part->path)) continue;
    if (!changed.unknown) return Match::no;
    if (follows(Convention::usually_searched, part->path)) match = Match::maybe;
  }
  return match;
}

// Of an object that the search did not find before.
Match match_of_newcomer(const Criterion& criterion, const ObjectChange& other) {
  if (criterion.is_random && criterion.values.size() == 1) return Match::no;
  if (const std::optional<Match> known = match_of_known_value(criterion, other)) return *known;
  const auto is_unknown = [&](const Change& changed) {
    return changed.unknown && overlaps(changed.path, criterion.path);
  };
  return std::ranges::any_of(other.paths, is_unknown) ? Match::maybe : Match::no;
}

}  // namespace

bool tie_to_attribute(Criterion& criterion, const std::vector<Attribute>& before,
                      const std::vector<std::string>& random_ids) {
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
  criterion.is_random =
      std::ranges::any_of(random_ids, [&](const std::string& id) { return is_in_old(criterion, id); });
  // If the value that is searched for is not kept, it must have been the object's. Only a filter may have had a
  // pattern.
  if (criterion.argument == criterion.attribute && criterion.values.front().empty()) criterion.values = {tied->value};
  return accepts(criterion, tied->value) != Match::no;
}

Match match_of_new_values(const Criterion& criterion, const ObjectChange& change) {
  if (const std::optional<Match> known = match_of_known_value(criterion, change)) return *known;
  const bool wants_one =
      criterion.values.size() == 1 && !criterion.values[0].empty() && !is_pattern(criterion.values[0]);
  const bool is_removed = change.after && !criterion.old.empty();
  Match match = Match::yes;
  for (const Change& changed : change.paths) {
    const bool at_argument = !changed.unknown && overlaps(changed.path, criterion.attribute);
    if (!overlaps(changed.path, criterion.path) && !at_argument) continue;
    const bool is_exact = changed.path == criterion.path || changed.path == criterion.attribute;
    if (!changed.unknown && (is_removed || (wants_one && is_exact))) return Match::no;
    match = Match::maybe;
  }
  return match;
}

Match match_of_found(const Criterion& criterion, const ObjectChange& change) {
  if (change.action == Action::destroy) return Match::no;
  const bool is_known = change.after && value_at(*change.after, criterion.path) != nullptr;
  if (change.action != Action::replace || is_known || !change.before) return match_of_new_values(criterion, change);
  const Attribute* tied = value_at(*change.before, criterion.path);
  // An id that was drawn at random never comes back.
  if (tied != nullptr && tied->role == AttributeRole::own && criterion.is_random)
    return std::ranges::any_of(criterion.values, is_pattern) ? Match::maybe : Match::no;
  return follows(Convention::identity, criterion.path)
             ? match_of_rebuilt_identifier(criterion, *change.before, change.paths)
             : match_of_new_values(criterion, change);
}

Match match_of_other(const std::vector<Criterion>& criteria, const ObjectChange& other) {
  Match match = Match::yes;
  for (const Criterion& criterion : criteria) {
    if (criterion.basis != SearchBasis::guessed) match = std::min(match, match_of_newcomer(criterion, other));
  }
  return match;
}

}  // namespace tfreach::query
