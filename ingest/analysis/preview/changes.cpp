#include "ingest/analysis/preview/changes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "ingest/analysis/flow/rewording.hpp"
#include "ingest/analysis/preview/marks.hpp"
#include "ingest/analysis/preview/stored_blocks.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxObjectsAsked = 100;  // for a default
constexpr std::size_t kMaxPairsOfElements = 2'500;

bool is_null(const Value& value) { return value.is(Value::Kind::null); }

// `""`, `[]` and `{}`, which most providers take for an argument that is not set.
bool is_empty(const Value& value) {
  return is_null(value) || (value.is_collection() && value.length() == 0) ||
         (value.is(Value::Kind::string) && value.text().empty());
}

bool says_the_same(const Value& a, const Value& b) {
  return compare_with_recorded(a, b, Leeway::rewording) == Agreement::same &&
         compare_with_recorded(b, a, Leeway::rewording) == Agreement::same;
}

// Whether one argument changes: `kUnchanged`, `kSurelyChanged`, or a Doubt if it only may.
using Verdict = std::optional<std::optional<Doubt>>;
const Verdict kUnchanged;
const Verdict kSurelyChanged{std::in_place};

// It recurses as deep as the values are, which is limited.
class BodyComparison {
 public:
  BodyComparison(const PlannedObject& object, const KnownOfType& known, Symbols& symbols, InfluenceReader& influences)
      : object_(object),
        base_(*object.before),
        known_(known),
        stored_(base_.kept),
        symbols_(symbols),
        influences_(influences) {}

  std::vector<PredictedChange> run() && {
    compare("", base_.body.arguments, object_.body.arguments);
    return std::move(changes_);
  }

 private:
  static bool covers(const std::vector<std::string>& ignored, const std::string& path) {
    return std::ranges::any_of(ignored, [&](const std::string& outer) { return is_within(path, outer); });
  }
  static bool lies_within(const std::vector<std::string>& ignored, const std::string& path) {
    return std::ranges::any_of(ignored, [&](const std::string& inner) { return is_within(inner, path); });
  }

  // The base tree says nothing of a value that it ignores, or of an object that it does not declare.
  bool is_base_silent(const std::string& path) const { return !base_.is_declared || covers(base_.ignored, path); }

  void compare(const std::string& path, const Value& before, const Value& after) {
    if (covers(object_.ignored, path)) return;
    const Influenced deep = influences_.of(after.deep());
    const bool stops_ignoring = base_.ignored != object_.ignored && lies_within(base_.ignored, path);
    if (!deep.unknown && !stops_ignoring && !is_base_silent(path) && are_alike(before, after)) return;
    const bool has_shape = !influences_.unknown(after.shape());
    const auto both_are = [&](Value::Kind kind) {
      return (before.is(kind) || is_null(before)) && (after.is(kind) || is_null(after)) &&
             before.kind() != Value::Kind::opaque && !(is_null(before) && is_null(after));
    };
    if (is_block(path) && has_shape && both_are(Value::Kind::list)) return compare_blocks(path, before, after);
    const bool is_one_value =
        object_.is_untyped() && !path.empty() && !(lies_within(object_.ignored, path) && before.kind() == after.kind());
    if (both_are(Value::Kind::map) && (has_shape || path.empty()) && !is_one_value && !is_left_to_provider(path, after))
      return compare_members(path, before, after);
    judge(path, before, after);
  }

  bool are_alike(const Value& before, const Value& after) const {
    if (symbols_.fingerprint(before) != symbols_.fingerprint(after)) return false;
    if (difference_in_marks(before, after, influences_) != Difference::none) return false;
    return !object_.is_untyped() || !have_other_types(before, after);
  }

  static bool have_other_types(const Value& before, const Value& after) {
    return !is_null(after) && same_type(before.type(), after.type()) == false;
  }

  bool is_block(const std::string& path) const {
    const std::string schema = schema_path(path);
    return !path.ends_with(']') && (object_.body.blocks.contains(schema) || base_.body.blocks.contains(schema));
  }

  // Taking away an argument that is optional and computed leaves the old value where it is.
  bool is_left_to_provider(const std::string& path, const Value& after) const {
    const Fact* fact = find_fact(object_.facts, schema_path(path));
    const bool is_computed = fact != nullptr && (fact->role == SchemaRole::both || fact->role == SchemaRole::block) &&
                             fact->when_unset == WhenUnset::unknown;
    return is_null(after) && is_computed && schema_path(parent_of(path)) != fact->path && !is_merged_tag(path);
  }

  bool is_merged_tag(const std::string& path) const { return follows(Convention::merged_tags, root_of(path)); }

  void compare_members(const std::string& path, const Value& before, const Value& after) {
    std::set<std::string> keys;
    for (const Value* side : {&before, &after}) {
      for (std::size_t index = 0; index < side->length(); ++index) keys.emplace(side->key(index));
    }
    for (const std::string& key : keys)
      compare(with_name(path, key), before.find(key).value_or(Value()),
              after.find(key).value_or(Value().with(after.added())));
  }

  // Most blocks are sets, so those that are alike are paired first, wherever they stand.
  void compare_blocks(const std::string& path, const Value& before, const Value& after) {
    if (after.length() == 0 && is_left_to_provider(path, Value())) return;
    std::multimap<Fingerprint, std::size_t> unpaired;
    for (std::size_t index = 0; index < before.length(); ++index)
      unpaired.emplace(symbols_.fingerprint(before.at(index)), index);
    std::vector<std::size_t> others;
    bool is_reordered = false;
    for (std::size_t index = 0; index < after.length(); ++index) {
      const auto alike = unpaired.find(symbols_.fingerprint(after.at(index)));
      if (alike == unpaired.end()) {
        others.push_back(index);
        continue;
      }
      is_reordered = is_reordered || alike->second != index;
      compare_block(path, before, alike->second, after, index);
      unpaired.erase(alike);
    }
    std::set<std::size_t> left;
    for (const auto& [fingerprint, index] : unpaired) left.insert(index);
    if (is_reordered && others.empty() && left.empty() && !stored_.has_other_order(path, before))
      add(path, after, Doubt::rewording);
    for (const std::size_t index : others) {
      if (!left.empty()) {
        compare_block(path, before, left.extract(left.begin()).value(), after, index);
      } else {
        add_block(path, index, before.length(), after.at(index));
      }
    }
    if (!left.empty() && !covers(object_.ignored, element(path, *left.begin())))
      add(path, after,
          may_have_default(path) && after.length() == 0 ? std::optional(Doubt::default_value) : std::nullopt);
  }

  void compare_block(const std::string& path, const Value& before, std::size_t old_index, const Value& after,
                     std::size_t index) {
    stored_.enter(path, index, before, old_index);
    compare(element(path, index), before.at(old_index), after.at(index));
    stored_.leave();
  }

  // The provider may have made the first block by itself, and the edit only writes it out.
  void add_block(const std::string& path, std::size_t index, std::size_t old_count, const Value& block) {
    const std::optional<std::size_t> stored = stored_.length(path);
    const bool may_exist = stored ? std::max(index, old_count) < *stored : old_count == 0 && may_have_default(path);
    if (may_exist || (is_base_silent(path) && !stored)) return compare(element(path, index), Value::object({}), block);
    if (!covers(object_.ignored, element(path, index))) add(element(path, index), block, std::nullopt);
  }

  static std::string element(const std::string& path, std::size_t index) {
    return with_index(path, static_cast<std::int64_t>(index));
  }

  // Whether the provider may put a value there when the configuration has none.
  bool may_have_default(const std::string& path) const {
    if (is_merged_tag(path) || follows(Convention::tags, root_of(path))) return false;
    const Fact* fact = nearest_fact(object_.facts, path);
    if (fact == nullptr) return true;
    if (fact->path != schema_path(path) && fact->role == SchemaRole::block) return true;
    return fact->role != SchemaRole::required && fact->when_unset != WhenUnset::null;
  }

  void judge(const std::string& path, const Value& before, const Value& after) {
    const Influenced influenced = influences_.of(after.deep());
    if (influenced.unknown == Certainty::certain) return add(path, after, std::nullopt);
    const Verdict verdict = object_.is_untyped() ? of_untyped(path, before, after) : of_typed(path, before, after);
    if (verdict) {
      add(path, after, *verdict);
    } else if (influenced.unknown) {
      add(path, after, Doubt::possible_cause);
    } else if (!is_null(after) && !is_base_silent(path)) {
      judge_marks(path, before, after);
    }
  }

  // A provider's schema may mark the argument anyway.
  void judge_marks(const std::string& path, const Value& before, const Value& after) {
    const Difference found = difference_in_marks(before, after, influences_);
    if (found == Difference::none || follows(Convention::secret_payload, path, object_.address.type)) return;
    const bool is_sure =
        found == Difference::certain && (object_.is_untyped() || follows(Convention::tags, root_of(path)));
    changes_.push_back({{.path = path, .sensitivity_only = true},
                        is_sure ? std::nullopt : std::optional(Doubt::same_value),
                        influences_.source_of(after.deep())});
  }

  static Verdict verdict_of(Difference difference) {
    return difference == Difference::none      ? kUnchanged
           : difference == Difference::certain ? kSurelyChanged
                                               : Verdict(Doubt::unkept_value);
  }

  // For a `terraform_data`, which converts nothing: there `1` and `"1"` differ.
  Verdict of_untyped(const std::string& path, const Value& before, const Value& after) const {
    if (is_base_silent(path)) return base_.is_declared ? Verdict(Doubt::unkept_value) : kUnchanged;
    const Difference found = difference(symbols_, before, after, false);
    return found == Difference::none && have_other_types(before, after) ? kSurelyChanged : verdict_of(found);
  }

  // For an argument that a provider's schema converts. The table in changes.hpp has the main cases.
  Verdict of_typed(const std::string& path, const Value& before, const Value& after) const {
    const std::optional<Value> stored = stored_.whole(path);
    const bool is_silent = is_base_silent(path);
    const Difference from_base = is_silent ? Difference::possible : difference(symbols_, before, after, true);
    if (from_base == Difference::certain && may_be_reordered(before, after) && !after.is_concrete())
      return Doubt::rewording;
    if (from_base == Difference::none) return kUnchanged;
    if (is_empty(before) && is_empty(after) && !is_silent) return of_emptiness(path);
    if (is_null(after)) return of_removal(path, before);
    const Difference from_store = stored ? difference(symbols_, *stored, after, true) : Difference::possible;
    if (from_store == Difference::none) return kUnchanged;
    if (!stored && !base_.is_declared) return kUnchanged;
    const bool is_unset = is_null(before) || is_silent;
    if (is_unset && stored && says_the_same(after, *stored)) return kUnchanged;
    if (is_unset && !stored && !is_silent)
      return may_be_default(path, after) ? Verdict(Doubt::default_value) : kSurelyChanged;
    if (std::max(from_base, from_store) != Difference::certain) return Doubt::unkept_value;
    if (is_unset) return verdict_of(from_store);
    if (!follows(Convention::tags, root_of(path)) && before.is_concrete() && says_the_same(before, after))
      return is_stored_as_set(before, stored) ? kUnchanged : Verdict(Doubt::rewording);
    if (stored && compare_with_recorded(before, *stored, Leeway::rewording) == Agreement::differs)
      return Doubt::contradicted_flow;
    return kSurelyChanged;
  }

  // A provider on the newer framework tells an empty value from none, unless it has a default.
  Verdict of_emptiness(const std::string& path) const {
    const Fact* fact = find_fact(object_.facts, schema_path(path));
    const bool may_tell = fact != nullptr && fact->when_unset == WhenUnset::null && !is_of_older_sdk();
    return may_tell ? Verdict(Doubt::default_value) : kUnchanged;
  }

  // Whether each element of either may be one of the other, which is all that counts if they are a set.
  bool may_be_reordered(const Value& before, const Value& after) const {
    if (!before.is_sequence() || !after.is_sequence() || before.length() * after.length() > kMaxPairsOfElements)
      return false;
    const auto may_have = [&](const Value& list, const Value& item, bool is_new) {
      return std::ranges::any_of(list.items(), [&](const Value& other) {
        return difference(symbols_, is_new ? other : item, is_new ? item : other, true) != Difference::certain;
      });
    };
    return std::ranges::all_of(after.items(), [&](const Value& item) { return may_have(before, item, true); }) &&
           std::ranges::all_of(before.items(), [&](const Value& item) { return may_have(after, item, false); });
  }

  // The provider has kept a list's elements in another order than they were written in.
  bool is_stored_as_set(const Value& written, const std::optional<Value>& stored) const {
    return stored && written.is_sequence() && written.length() == stored->length() &&
           difference(symbols_, written, *stored, true) == Difference::certain;
  }

  Verdict of_removal(const std::string& path, const Value& before) const {
    if (is_null(before) || is_left_to_provider(path, Value())) return kUnchanged;
    if (before.may_be_null()) return Doubt::unkept_value;
    if (const std::optional<Value> fallback = default_of(path))
      return verdict_of(difference(symbols_, before, *fallback, true));
    return may_have_default(path) || is_blank(before) ? Verdict(Doubt::default_value) : kSurelyChanged;
  }

  // The catalogue says which arguments have a default, and an object that leaves one out shows what it is.
  std::optional<Value> default_of(const std::string& path) const {
    const Fact* fact = path == root_of(path) ? find_fact(object_.facts, path) : nullptr;
    if (fact == nullptr || fact->when_unset != WhenUnset::default_value || fact->role != SchemaRole::optional)
      return std::nullopt;
    for (const PlannedObject* other : known_.objects.first(std::min(known_.objects.size(), kMaxObjectsAsked))) {
      if (other->kept == nullptr || !other->ignored.empty() || other->body.arguments.find(path)) continue;
      if (auto value = other->kept->scalar(path)) return value;
    }
    return std::nullopt;
  }

  // Whether a newly written argument may only spell out its default. It is asked where the store has no value for it.
  bool may_be_default(const std::string& path, const Value& after) const {
    if (after.may_be_null() || (is_blank(after) && !follows(Convention::tags, root_of(path)))) return true;
    return may_have_default(path) && !stored_.is_null(path);
  }

  // Whether the type is built with the older plugin SDK, which shows in an `id` that is both optional and computed.
  bool is_of_older_sdk() const {
    const Fact* id = find_fact(object_.facts, "id");
    return id != nullptr && id->role == SchemaRole::both;
  }

  static bool is_set_in(const PlannedObject& object, const std::string& name) {
    return !is_null(object.body.arguments.find(name).value_or(Value()));
  }

  // As query/blast/spread.sql decides it. With no answer, guess an update where the top-level block updates or the
  // argument is a tag, and else a replacement.
  Response response_to(const std::string& path, bool unknown) const {
    const auto answer = [&](const Fact* of) {
      return of == nullptr ? std::nullopt : unknown ? of->on_unknown : of->on_change;
    };
    if (is_merged_tag(path)) return Response::update;
    if (root_of(path) == "timeouts") return is_of_older_sdk() ? Response::none : Response::may_update;
    if (follows(Convention::replaces_when_set, path, object_.address.type) &&
        is_set_in(base_, path) != is_set_in(object_, path))
      return Response::replace;
    const Fact* fact = nearest_fact(object_.facts, path);
    const std::optional<Response> response = answer(fact);
    for (const Amendment& seen : known_.amendments) {
      const bool is_of_path = seen.path == (fact != nullptr ? fact->path : root_of(path));
      if (seen.type == object_.address.type && is_of_path && seen.response == response) return seen.amended;
    }
    if (response) return *response;
    const auto of_block = answer(find_fact(object_.facts, root_of(path)));
    const bool updates =
        of_block == Response::update || of_block == Response::may_update || follows(Convention::tags, root_of(path));
    return updates ? Response::may_update : Response::may_replace;
  }

  // With `ignore_changes = [input["a"]]`, Terraform ignores all of `input` if that is an object and not a map.
  // `input.a` ignores only that member, but both have one path here, so a change beside it is in doubt.
  bool may_be_ignored_whole(const std::string& path) const {
    return object_.is_untyped() && std::ranges::any_of(object_.ignored, [&](const std::string& ignored) {
             const AttributePath steps = parse_attribute_path(ignored);
             if (steps.size() < 2 || !std::holds_alternative<std::string>(steps.back())) return false;
             const Value whole = part_at(object_.body.arguments, std::span(steps).first(steps.size() - 1));
             return overlaps(path, parent_of(ignored)) && !whole.type().is(Type::Kind::map);
           });
  }

  void add(const std::string& path, const Value& after, std::optional<Doubt> doubt) {
    const Influenced influenced = influences_.of(after.deep());
    const bool unknown = influenced.unknown == Certainty::certain || (influenced.unknown && doubt);
    const Response response = response_to(path, unknown);
    if (response == Response::none) return;
    if (!doubt && may_be_ignored_whole(path)) doubt = Doubt::provider_fact;
    if (!doubt && influenced.by_guessed_link) doubt = Doubt::guessed_link;
    if (!doubt && (response == Response::may_replace || response == Response::may_update)) doubt = Doubt::provider_fact;
    const bool replaces = response == Response::replace || response == Response::may_replace;
    changes_.push_back({{.path = path, .unknown = unknown, .forces_replacement = replaces},
                        doubt,
                        influences_.source_of(after.deep())});
  }

  const PlannedObject& object_;
  const PlannedObject& base_;
  const KnownOfType& known_;
  StoredBlocks stored_;
  Symbols& symbols_;
  InfluenceReader& influences_;
  std::vector<PredictedChange> changes_;
};

}  // namespace

std::vector<PredictedChange> changes_of(const PlannedObject& object, const KnownOfType& known, Symbols& symbols,
                                        InfluenceReader& influences) {
  return BodyComparison(object, known, symbols, influences).run();
}

std::vector<RenewedAttribute> side_effects_of(const PlannedObject& object, Trace unknown, Symbols& symbols) {
  struct Renewal {
    bool is_unknown = false;  // until the apply
    bool is_sure = false;
  };
  std::map<std::string_view, Renewal> found;  // by attribute
  for (const PredictedChange& change : object.changes) {
    const Fact* fact = nearest_fact(object.facts, change.path);
    if (fact == nullptr || fact->side_effects.empty()) fact = find_fact(object.facts, root_of(change.path));
    if (fact == nullptr || change.sensitivity_only) continue;
    for (const SideEffect& side : fact->side_effects) {
      if (side.derived != (object.fate == PlannedObject::Fate::renewed)) continue;
      std::optional<bool> is_on = side.always ? std::optional(true) : std::nullopt;
      if (!side.only_with.empty()) {
        const Value value = object.body.arguments.find(side.only_with)
                                .value_or(attribute_of(*object.before, {std::string(side.only_with)}, symbols));
        is_on = value.is(Value::Kind::null) ? false : truth_of(value);
      }
      if (is_on == false) continue;
      auto& [is_unknown, is_sure] = found[side.attribute];
      is_unknown = is_unknown || !side.derived || change.unknown;
      is_sure = is_sure || (is_on == true && !change.doubt);
    }
  }
  std::vector<RenewedAttribute> renewed;
  renewed.reserve(found.size());
  for (const auto& [name, how] : found) {
    renewed.push_back({std::string(name), !how.is_unknown ? Trace()
                                          : how.is_sure   ? unknown
                                                          : unknown.loosened(kMentioned)});
  }
  return renewed;
}

}  // namespace tfreach::ingest
