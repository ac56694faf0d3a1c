#include "ingest/analysis/preview/planned_object.hpp"

#include <algorithm>

#include "ingest/analysis/preview/rendered_documents.hpp"
#include "ingest/language/operators.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {
namespace {

using Fate = PlannedObject::Fate;

Value key_of(const PathStep& step) {
  const auto* name = std::get_if<std::string>(&step);
  return name != nullptr ? Value::string(*name) : Value::number(std::get<std::int64_t>(step));
}

// Works out one attribute of one object.
class AttributeValue {
 public:
  AttributeValue(const PlannedObject& object, const AttributePath& steps, Symbols& symbols)
      : object_(object), steps_(steps), path_(to_string(steps)), symbols_(symbols) {}

  Value get() const {
    if (auto value = given()) return *value;
    if (is_absent()) return Value::error();
    if (object_.is_untyped() && root_of(path_) == "output") return output();
    if (const auto tags = default_tags_of(object_); tags && root_of(path_) == tags->merged) return merged_tags(*tags);
    if (object_.fate == Fate::same && object_.before == nullptr) return as_recorded();
    if (is_given_within() && object_.fate == Fate::same) return container();
    if (object_.fate == Fate::updated && is_ignored() && is_changed()) return is_all_ignored() ? former() : container();
    const Value value = configured();
    const bool is_set = !value.is(Value::Kind::null);
    if (is_block() && is_set && (is_changed() || object_.fate == Fate::renewed)) return container();
    if (is_set && (is_changed() || (object_.fate == Fate::renewed && is_ignored())))
      return as_provider_keeps(value).with(changed());
    if (const RenewedAttribute* side = side_effect(); side != nullptr && !is_set)
      return renewed_value().with(changed() | side->unknown);
    if (object_.fate == Fate::renewed && !is_set) return left_to_provider();
    if (is_changed()) return unset().with(changed());
    return is_set && object_.before == nullptr ? as_provider_keeps(value) : former();
  }

  // An object, a block or a list of which the parts are asked for one by one.
  Value container() const {
    Symbol symbol{.fingerprint = name(), .exists = steps_.size() <= 1};
    symbol.part = [object = &object_, steps = steps_, symbols = &symbols_](const Value& key) {
      AttributePath inner = steps;
      inner.push_back(step_of(key));
      return attribute_of(*object, inner, *symbols);
    };
    const Value value = configured();
    const bool is_object = steps_.empty() || (is_block() && value.is(Value::Kind::map));
    const bool may_differ = object_.fate != Fate::same || !object_.given.empty();
    Trace inside = may_differ ? changed() | value.deep() : Trace();
    if (steps_.empty()) inside |= object_.unknown;
    if (may_differ) symbol.fingerprint = combined(symbol.fingerprint, symbols_.fingerprint(value));
    for (const auto& [path, part] : object_.given) {
      if (!is_within(path, path_)) continue;
      symbol.fingerprint = combined(symbol.fingerprint, symbols_.fingerprint(part));
      inside |= part.deep();
    }
    if (const auto length = known_length(value); length && !is_object) return list_of(*length);
    const Refinement known{.not_null = is_object};
    return symbols_.make(std::move(symbol), is_object ? Type::mapping() : Type::unsure(), known, inside);
  }

 private:
  Trace changed() const { return object_.changed ? object_.changed(path_) : Trace(); }
  Value configured() const { return part_or_null(object_.body.arguments, steps_); }
  Value former() const { return attribute_of(*object_.before, steps_, symbols_); }
  Fingerprint name() const { return combined(object_.identity, fingerprint_of(path_)); }
  bool is_block() const { return object_.body.blocks.contains(schema_path(path_)); }

  bool is_changed() const {
    return std::ranges::any_of(object_.changes, [&](const Change& change) { return overlaps(change.path, path_); });
  }
  bool is_ignored() const {
    return std::ranges::any_of(object_.ignored, [&](const std::string& path) { return overlaps(path, path_); });
  }
  // Whether the object surely has no such attribute. The catalogue has no data sources, so this is known only of
  // Terraform's own.
  bool is_absent() const {
    constexpr std::array<std::string_view, 5> kAttributes{"backend", "config", "defaults", "outputs", "workspace"};
    return object_.address.type == "terraform_remote_state" && steps_.size() == 1 &&
           std::ranges::find(kAttributes, path_) == kAttributes.end();
  }
  bool is_all_ignored() const {
    return std::ranges::any_of(object_.ignored, [&](const std::string& path) { return is_within(path_, path); });
  }
  bool is_given_within() const {
    return std::ranges::any_of(object_.given, [&](const auto& given) { return is_within(given.first, path_); });
  }
  const RenewedAttribute* side_effect() const {
    const auto found = std::ranges::find(object_.side_effects, root_of(path_), &RenewedAttribute::name);
    return found != object_.side_effects.end() ? &*found : nullptr;
  }

  std::optional<Value> given() const {
    for (const auto& [path, value] : object_.given) {
      if (path == path_) return value;
    }
    return std::nullopt;
  }

  // The schema makes a set of a tuple, or a string of a number.
  Value as_provider_keeps(const Value& value) const { return object_.is_untyped() ? value : value.with_unsure_type(); }

  std::optional<std::size_t> known_length(const Value& value) const {
    const KeptValues* kept = object_.before != nullptr ? object_.before->kept : object_.kept;
    const auto stored = kept != nullptr ? kept->length(path_) : std::nullopt;
    if (stored && is_block() && value.is_sequence() && object_.fate != Fate::same) return value.length();
    return object_.fate == Fate::same ? stored : std::nullopt;
  }

  Value list_of(std::size_t length) const {
    std::vector<Value> items;
    AttributePath inner = steps_;
    inner.emplace_back();
    for (std::size_t index = 0; index < length; ++index) {
      inner.back() = static_cast<std::int64_t>(index);
      items.push_back(attribute_of(object_, inner, symbols_));
    }
    return Value::tuple(std::move(items)).with_unsure_type();
  }

  // Of an object that nothing changes.
  Value as_recorded() const {
    Value value = configured();
    const bool is_set = !value.is(Value::Kind::null);
    // Only the configuration has the types of what a `terraform_data` holds.
    if (object_.is_untyped() && root_of(path_) != "id" && object_.is_declared && !is_ignored()) return value;
    if (auto stored = object_.kept != nullptr ? object_.kept->scalar(path_) : std::nullopt) return *stored;
    if (is_set && !is_block() && !is_ignored()) return as_provider_keeps(value);
    if (!is_set && object_.kept != nullptr && object_.kept->is_null(path_)) return Value::null(Type::unsure());
    return is_rendered() ? rendered() : container();
  }

  // A data source such as a policy document only writes its arguments out.
  bool is_rendered() const {
    return object_.address.kind == NodeKind::data && follows(Convention::rendered, path_, object_.address.type);
  }
  Value rendered() const { return rendered_document(object_, path_, symbols_); }

  Value output() const {
    if (object_.fate != Fate::renewed && object_.before != nullptr && side_effect() == nullptr) return former();
    AttributePath input = steps_;
    input.front() = "input";
    const Value copied = attribute_of(object_, input, symbols_);
    Value value = copied.with(copied.deep() ? object_.unmarking : Trace());
    const RenewedAttribute* side = side_effect();
    const Trace unknown = object_.fate == Fate::renewed ? object_.unknown : side != nullptr ? side->unknown : Trace();
    if (!unknown || (value.is(Value::Kind::null) && object_.fate == Fate::renewed && !value.deep())) return value;
    return value.with(changed() | unknown);
  }

  Value merged_tags(const DefaultTags& tags) const {
    const auto is_tag = [&](const Change& change) {
      return root_of(change.path) == tags.own || root_of(change.path) == tags.merged;
    };
    const bool differs = std::ranges::any_of(object_.changes, is_tag);
    if (object_.before != nullptr && !differs) return former();
    const Value defaults = object_.body.arguments.find(tags.merged).value_or(Value::object({}));
    const Value own = object_.body.arguments.find(tags.own).value_or(Value::object({}));
    const std::array both{defaults, own};
    Value all = symbols_.named(unsure_of(both).with(own.shape()), fingerprint_of(tags.merged), both);
    if (defaults.is(Value::Kind::map) && own.is(Value::Kind::map)) {
      Value::Members members = defaults.members();
      for (auto& member : own.members()) members.push_back(std::move(member));
      all = Value::object(std::move(members)).with_unsure_type();
    }
    return part_or_null(all, std::span(steps_).subspan(1)).with(differs ? changed() : Trace());
  }

  // Of an argument that the edit takes away, or that a new object is not given and the provider does not compute.
  Value unset() const {
    const Fact* fact = nearest_fact(object_.facts, path_);
    if (fact != nullptr && fact->when_unset == WhenUnset::null) return {};
    return symbols_.make({.fingerprint = combined(name(), fingerprint_of("unset")), .exists = true});
  }

  Value left_to_provider() const {
    if (is_rendered()) return rendered().with(changed() | object_.unknown);
    if (object_.address.kind == NodeKind::data) return container().with(changed() | object_.unknown);
    const Fact* fact = nearest_fact(object_.facts, path_);
    const bool is_computed = fact != nullptr && (fact->role == SchemaRole::computed || fact->role == SchemaRole::both);
    const bool is_known = fact != nullptr && fact->when_unset != WhenUnset::unknown &&
                          (!is_computed || fact->when_unset == WhenUnset::default_value);
    if (is_known) return object_.before != nullptr && !is_changed() ? former() : unset().with(changed());
    // A provider may plan a part of what it computes, as it does the domains of a certificate's validation options.
    const bool is_sure =
        path_ == "id" ||
        (fact != nullptr && (fact->when_unset == WhenUnset::unknown || (is_computed && fact->when_unset.has_value())));
    const Trace unknown = is_sure ? object_.unknown : object_.unknown.loosened(kMentioned);
    const bool is_own_id = object_.is_untyped() && path_ == "id";
    return renewed_value().with(changed() | unknown, {.not_null = is_own_id});
  }

  // What the provider will put there.
  Value renewed_value() const {
    const KeptValues* kept = object_.sample != nullptr ? object_.sample->kept : nullptr;
    const Value old = kept != nullptr ? kept->scalar(path_).value_or(Value()) : Value();
    const bool is_text = old.is(Value::Kind::string) || path_ == "id";
    const bool is_fresh = object_.fate == Fate::renewed && object_.certainty == Certainty::certain && kept != nullptr &&
                          cannot_come_back(old.text(), *kept);
    const Refinement known = is_text ? Refinement::between(1, Refinement::kUnbounded) : Refinement();
    return symbols_.make(
        {.fingerprint = combined(name(), fingerprint_of("renewed")), .is_fresh = is_fresh, .exists = true},
        is_text ? Type::string() : Type::unsure(), known);
  }

  // Whether the new object surely has another value than `old`. It has if `old` holds the random part of the id, or
  // ends in the old value of an argument that surely changes, such as a name.
  bool cannot_come_back(const std::string& old, const KeptValues& kept) const {
    const auto holds = [](std::string_view text, std::string_view part) {
      return !part.empty() && text.find(part) != std::string_view::npos;
    };
    const std::string id = kept.scalar("id").value_or(Value()).text();
    const std::string_view drawn = drawn_part(id);
    // An association often takes its id from what it is attached to.
    const auto lends_id = [&](const auto& argument) { return holds(argument.second.text(), drawn); };
    const bool is_borrowed = !object_.is_untyped() && std::ranges::any_of(object_.body.arguments.members(), lends_id);
    if (holds(old, drawn) && !is_borrowed) return true;
    return object_.sample == object_.before && std::ranges::any_of(object_.changes, [&](const PredictedChange& change) {
             const std::string argument = kept.scalar(change.path).value_or(Value()).text();
             return change.forces_replacement && !change.doubt && !change.unknown && !argument.empty() &&
                    old.ends_with(argument);
           });
  }

  const PlannedObject& object_;
  const AttributePath& steps_;
  std::string path_;
  Symbols& symbols_;
};

}  // namespace

PathStep step_of(const Value& key) {
  const auto index = key.is(Value::Kind::number) ? integer_of(key) : std::nullopt;
  return index ? PathStep(*index) : PathStep(text_of(key).value_or(""));
}

Value part_at(Value value, std::span<const PathStep> steps) {
  for (const PathStep& step : steps) {
    // A provider may take one block as an object, and not as a list of one.
    if (value.is_tuple() && value.length() == 1 && std::holds_alternative<std::string>(step)) value = value.at(0);
    value = index_into(value, key_of(step));
  }
  return value;
}

Value part_or_null(const Value& value, std::span<const PathStep> steps) {
  const Value part = part_at(value, steps);
  return part.is(Value::Kind::error) ? Value() : part;
}

Value value_of(const PlannedObject& object, Symbols& symbols) {
  const bool is_as_before = object.fate == Fate::same && object.before != nullptr && object.given.empty();
  const AttributePath whole;
  if (!object.unknown && is_as_before) return AttributeValue(*object.before, whole, symbols).container();
  return AttributeValue(object, whole, symbols).container();
}

Value attribute_of(const PlannedObject& object, const AttributePath& path, Symbols& symbols) {
  if (path.empty()) return value_of(object, symbols);
  const bool is_marked = object.mark && follows(Convention::marked_by_provider, to_string(path), object.address.type);
  const Value value = AttributeValue(object, path, symbols).get().with(is_marked ? object.mark : Trace());
  // A data source that waits for the apply knows only its arguments, though it will find what it found before.
  const bool waits = object.address.kind == NodeKind::data && object.fate == Fate::same && object.unknown &&
                     part_or_null(object.body.arguments, path).is(Value::Kind::null);
  return waits ? value.with(object.changed(to_string(path)) | object.unknown) : value;
}

const Fact* nearest_fact(std::span<const Fact> facts, std::string_view path) {
  const std::string schema = schema_path(path);
  const Fact* nearest = nullptr;
  for (const std::string_view outer : enclosing_paths(schema)) {
    if (const Fact* fact = find_fact(facts, outer)) nearest = fact;
  }
  return nearest;
}

std::optional<DefaultTags> default_tags_of(const PlannedObject& object) {
  if (object.facts.empty()) return std::nullopt;
  const std::vector<std::string_view> names = names_under(Convention::default_tags, object.address.type);
  if (names.size() != 3 || find_fact(object.facts, names[2]) == nullptr) return std::nullopt;
  return DefaultTags{names[0], names[1], names[2]};
}

}  // namespace tfreach::ingest
