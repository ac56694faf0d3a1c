#include "schema/difference.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "schema/ascii.hpp"
#include "schema/conventions.hpp"

namespace tfreach {
namespace {

// Blocks that differ are compared each with each. Past this, they are taken as removed and added.
constexpr std::size_t kMostBlockPairs = 10'000;

// A value with a hash that equal values share, so that a set is compared in one pass.
struct HashedValue {
  const ValueTree* value = nullptr;
  std::size_t hash = 0;            // 0 for what says no more than that it is not set
  bool is_ordered = false;         // of a list
  std::vector<HashedValue> parts;  // one for each of the value's

  bool is(ValueTree::Kind kind) const { return value != nullptr && value->kind == kind; }

  const HashedValue& member(std::string_view key) const {
    static const HashedValue kMissing;
    const ValueTree* found = value == nullptr ? nullptr : value->member(key);
    return found == nullptr ? kMissing : parts[static_cast<std::size_t>(found - value->parts.data())];
  }
};

std::size_t hash_pair(std::string_view text, std::size_t number) {
  return std::hash<std::string>()(std::to_string(number).append(1, ' ').append(text)) | 1U;
}

std::size_t hash_scalar(const ValueTree& value) {
  const std::string_view text = trimmed(value.text);
  if (text.starts_with('{') || text.starts_with('[')) {
    const ValueTree document = ValueTree::parse(text);
    if (document.is_collection()) return hash_pair(to_json(document, EmptyMembers::written), 0);
  }
  return value.text.empty() ? 0 : hash_pair(value.text, 0);
}

// Where a value stands. The members of the object and of its blocks are attributes, and any others are a map's keys.
enum class Standing { object, item, attribute, map_entry };

HashedValue hash_value(const ValueTree& value, Standing standing, std::string_view type) {
  HashedValue hashed{&value};
  if (standing == Standing::attribute && follows(Convention::volatile_value, value.key, type)) {
    hashed.parts.resize(value.parts.size());
  } else if (value.kind == ValueTree::Kind::list) {
    hashed.is_ordered = standing == Standing::attribute && follows(Convention::ordered, value.key, type);
    for (const ValueTree& item : value.parts) {
      const std::size_t hash = hashed.parts.emplace_back(hash_value(item, Standing::item, type)).hash;
      if (hash != 0) hashed.hash += hash_pair(hashed.is_ordered ? std::to_string(hashed.parts.size()) : "", hash);
    }
  } else if (value.kind == ValueTree::Kind::object) {
    const Standing inner = standing <= Standing::item ? Standing::attribute : Standing::map_entry;
    hashed.hash = standing == Standing::item ? 1 : 0;
    for (const ValueTree& member : value.parts) {
      const std::size_t hash = hashed.parts.emplace_back(hash_value(member, inner, type)).hash;
      if (hash != 0) hashed.hash += hash_pair(member.key, hash);
    }
  } else {
    const bool is_zero = value.kind == ValueTree::Kind::literal && (value.text == "false" || value.text == "0");
    hashed.hash = is_zero && standing != Standing::item ? 0 : hash_scalar(value);
  }
  return hashed;
}

// The positions of the items that the other list does not have as often.
std::vector<std::size_t> unmatched_items(const HashedValue& list, const HashedValue& other) {
  std::unordered_map<std::size_t, int> theirs;
  for (const HashedValue& item : other.parts) ++theirs[item.hash];
  std::vector<std::size_t> unmatched;
  for (std::size_t at = 0; at < list.parts.size(); ++at) {
    if (list.parts[at].hash != 0 && theirs[list.parts[at].hash]-- <= 0) unmatched.push_back(at);
  }
  return unmatched;
}

// How many more of two blocks' members agree than differ.
int likeness(const HashedValue& a, const HashedValue& b) {
  int score = 0;
  for (const HashedValue& member : a.parts) {
    if (member.hash != 0) score += b.member(member.value->key).hash == member.hash ? 1 : -1;
  }
  for (const HashedValue& member : b.parts) score -= member.hash != 0 && a.member(member.value->key).hash == 0 ? 1 : 0;
  return score;
}

bool may_be_entered(const HashedValue& side, ValueTree::Kind kind) {
  if (side.value == nullptr) return true;
  if (side.value->is_opaque || (side.value->kind != kind && !side.value->is_empty())) return false;
  return kind == ValueTree::Kind::object || std::ranges::all_of(side.value->parts, [](const ValueTree& item) {
           return item.kind == ValueTree::Kind::object || item.kind == ValueTree::Kind::null;
         });
}

class DifferenceFinder {
 public:
  void compare(const HashedValue& before, const HashedValue& after, const std::string& old_path,
               const std::string& new_path) {
    if (before.hash == after.hash) return;
    const auto enters = [&](auto kind) { return may_be_entered(before, kind) && may_be_entered(after, kind); };
    if (enters(ValueTree::Kind::object)) return compare_members(before, after, old_path, new_path);
    if (enters(ValueTree::Kind::list)) return compare_blocks(before, after, old_path, new_path);
    const bool is_retyped = before.value != nullptr && after.value != nullptr && !before.value->text.empty() &&
                            before.value->text == after.value->text;
    if (!is_retyped) found.push_back({new_path, old_path, new_path, before.value, after.value});
  }

  std::vector<Difference> found;

 private:
  void compare_members(const HashedValue& before, const HashedValue& after, const std::string& old_path,
                       const std::string& new_path) {
    std::set<std::string_view> keys;
    for (const HashedValue* side : {&before, &after}) {
      if (!side->is(ValueTree::Kind::object)) continue;
      for (const ValueTree& member : side->value->parts) keys.insert(member.key);
    }
    for (const std::string_view key : keys)
      compare(before.member(key), after.member(key), with_name(old_path, key), with_name(new_path, key));
  }

  void compare_blocks(const HashedValue& before, const HashedValue& after, const std::string& old_path,
                      const std::string& new_path) {
    const auto item = [](const std::string& path, std::size_t at) {
      return with_index(path, static_cast<std::int64_t>(at));
    };
    std::vector<std::size_t> gone = unmatched_items(before, after);
    const std::vector<std::size_t> come = unmatched_items(after, before);
    if (gone.empty() && come.empty()) return found.push_back({new_path, old_path, new_path, before.value, after.value});
    const bool is_single = before.parts.size() == 1 && after.parts.size() == 1 && gone.size() == come.size();
    const bool pairs = gone.size() * come.size() <= kMostBlockPairs;
    std::map<std::size_t, Difference> whole;  // by position
    for (const std::size_t at : come) {
      const auto score = [&](std::size_t was) { return likeness(before.parts[was], after.parts[at]); };
      const auto best = pairs ? std::ranges::max_element(gone, {}, score) : gone.end();
      if (best != gone.end() && (is_single || score(*best) >= 0)) {
        compare(before.parts[*best], after.parts[at], item(old_path, *best), item(new_path, at));
        gone.erase(best);
      } else {
        whole[at] = {.new_path = item(new_path, at), .new_value = after.parts[at].value};
      }
    }
    for (const std::size_t at : gone) {
      whole[at].old_path = item(old_path, at);
      whole[at].old_value = before.parts[at].value;
    }
    for (auto& [at, difference] : whole) {
      difference.path = item(new_path, at);
      found.push_back(std::move(difference));
    }
  }
};

void drop_repeated_tags(std::vector<Difference>& differences) {
  const auto is_merged = [](const Difference& one) { return follows(Convention::merged_tags, root_of(one.path)); };
  const auto tag_of = [](const Difference& one) { return one.path.substr(root_of(one.path).size()); };
  std::set<std::string> own;
  for (const Difference& one : differences) {
    if (is_in_tags(one.path) && !is_merged(one)) own.insert(tag_of(one));
  }
  std::erase_if(differences, [&](const Difference& one) { return is_merged(one) && own.contains(tag_of(one)); });
}

}  // namespace

std::vector<Difference> find_differences(const ValueTree& before, const ValueTree& after, std::string_view type) {
  DifferenceFinder finder;
  finder.compare(hash_value(before, Standing::object, type), hash_value(after, Standing::object, type), "", "");
  drop_repeated_tags(finder.found);
  return std::move(finder.found);
}

bool is_in_tags(std::string_view path) {
  return follows(Convention::tags, root_of(path)) || follows(Convention::merged_tags, root_of(path));
}

}  // namespace tfreach
