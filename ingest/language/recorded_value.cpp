// The values that are backed by JSON: instances and their attributes, and literals.
#include <algorithm>
#include <tuple>
#include <utility>

#include "ingest/language/value_data.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

Type vague_type_of(Json json) {
  switch (json.kind()) {
    case Json::Kind::boolean: return Type::boolean();
    case Json::Kind::number: return Type::number();
    case Json::Kind::string: return Type::string();
    case Json::Kind::array: return Type::sequence();
    case Json::Kind::object: return Type::mapping();
    default: return Type::unsure();
  }
}

// A type that came from the configuration may not be that of the recorded value, which may be older.
bool can_hold(const Type& type, Json json) {
  if (json.is_null()) return true;
  if (json.is_array())
    return type.is_sequence() && (!type.is_structure() || type.parts().size() == json.items().size());
  if (!json.is_object() || !type.is_mapping()) return false;
  return !type.is_structure() || std::ranges::equal(type.names(), json.members(), {}, {}, &JsonMember::key);
}

}  // namespace

// How this part turns unknown when the attribute at `trace` does.
std::vector<Cause> Value::Backing::causes_of(Trace trace, const Type& type) const {
  const std::string_view root = root_of(path);
  if (typing == Typing::remote_state && root == "outputs") return {{trace, Refinement::untyped()}};
  if (typing != Typing::terraform_data) return {{trace}};
  if (root == "id") return {{trace, Refinement::never_null()}};
  // The attributes of a `terraform_data` copy its arguments, with whatever is known of them. But the attribute's trace
  // does not tell by which of the argument's causes it turned unknown. So what the most informative cause leaves known
  // may hold, and only what all of them leave surely does.
  std::vector<Refinement> possible;
  if (configured) {
    for (const Cause& cause : configured->causes())
      possible.push_back(root == "output" ? cause.left.type_only() : cause.left);
    if (const Cause cause = configured->length_cause(); cause.trace && root != "output") possible.push_back(cause.left);
  }
  if (possible.empty() || root == "output") possible.emplace_back();
  if (type.is(Type::Kind::sequence) || type.is(Type::Kind::mapping)) {
    const auto length = static_cast<double>(json.items().size() + json.members().size());
    possible.push_back({.least = length, .most = length});  // it may be a tuple or an object
  }
  const auto worth = [](const Refinement& left) { return std::tuple(left.typed, left.least, left.not_null); };
  const Refinement best = std::ranges::max(possible, {}, worth);
  Refinement common = best;
  for (const Refinement& left : possible) common = common.in_common(left);
  if (common == best) return {{trace, best}};
  return {{trace, best}, {trace.loosened(kMentioned), common}};
}

Value::Backing Value::Backing::part(Json value, std::string its_path) const {
  return {.json = value, .traces = traces, .producer = producer, .path = std::move(its_path), .typing = typing};
}

Value Value::of_json(Json json) { return of_backing({.json = json}, Type::any()); }

Value Value::of_instance(TraceArena& traces, InstanceId instance, const ObjectValues& values, Typing typing,
                         const Value& configured) {
  Backing backing{.json = values.known(), .traces = &traces, .producer = instance, .values = &values, .typing = typing};
  if (configured.is(Kind::map)) backing.configured = configured;
  return of_backing(std::move(backing), Type::mapping());
}

Value Value::of_attribute(TraceArena& traces, FlowEnd producer, std::string path, Json json) {
  return of_backing({.json = json, .traces = &traces, .producer = producer, .path = std::move(path)}, Type::any());
}

Value Value::of_backing(Backing backing, const Type& expected) {
  const Json json = backing.json;
  const bool recorded = backing.traces != nullptr;
  const Trace whole = recorded ? backing.traces->attribute(backing.producer, backing.path) : Trace();
  const bool fits = backing.values != nullptr || can_hold(expected, json);
  const Type type = fits ? expected : recorded ? vague_type_of(json) : Type::any();
  if (!json.is_array() && !json.is_object() && backing.values == nullptr) {
    Value value = null(type);
    if (json.is_string()) value = string(std::string(json.text()));
    if (json.kind() == Json::Kind::boolean) value = boolean(json.is_true());
    if (json.kind() == Json::Kind::number) {
      const auto parsed = Number::parse(json.text());
      value = parsed ? number(*parsed) : opaque({}, Type::number());
    }
    return recorded ? value.with(backing.causes_of(whole, type)) : value;
  }
  if (recorded && backing.values == nullptr) {
    backing.shape = backing.traces->attribute(backing.producer, backing.path + std::string(kShapeStep));
    backing.causes = backing.causes_of(backing.shape, type);
  }
  const Kind kind = type.is(Type::Kind::set) ? Kind::set : json.is_array() ? Kind::list : Kind::map;
  return of_data(kind, type.is_structure() ? Type::any() : type,
                 {.content = std::make_unique<const Backing>(std::move(backing)),
                  .deep = whole,
                  .size = 1 + json.items().size() + json.members().size(),
                  .structure = type.is_structure() ? type : Type::any()});
}

Value Value::member(std::string_view key, Json json) const {
  const Backing& outer = *backing();
  if (outer.traces == nullptr) return of_backing({.json = json}, type_.is_collection() ? type_.element() : Type::any());
  Backing inner = outer.part(json, with_name(outer.path, key));
  if (outer.configured) inner.configured = outer.configured->find(key);
  const ObjectValues* values = outer.values;
  if (values == nullptr) return of_backing(std::move(inner), (is_object() ? data_->structure : type_).attribute(key));
  // What is planned holds where it is known, and else what the state has.
  const Json* known = holds_true(values->after_unknown[key]) ? nullptr : values->after.find(key);
  if (known == nullptr) known = values->before.find(key);
  if (known == nullptr) return opaque(outer.traces->attribute(outer.producer, inner.path));
  inner.json = *known;
  Type type = Type::of_json(values->types[key]);
  if (type.is_vague() && inner.configured) type = inner.configured->type();
  return of_backing(std::move(inner), type);
}

Value Value::item(std::size_t index) const {
  const Backing& outer = *backing();
  const Json json = outer.json.items()[index];
  if (outer.traces == nullptr) return of_backing({.json = json}, type_.is_collection() ? type_.element() : Type::any());
  Backing inner = outer.part(json, with_index(outer.path, static_cast<std::int64_t>(index)));
  if (outer.configured && outer.configured->is_sequence() && outer.configured->length() == length())
    inner.configured = outer.configured->at(index);
  return of_backing(std::move(inner), (is_tuple() ? data_->structure : type_).at(index));
}

std::vector<Type> Value::part_types() const {
  const Type whole = type();
  if (!whole.is_vague()) return {whole.distinct_parts().begin(), whole.distinct_parts().end()};
  std::vector<Type> types;
  for (std::size_t index = 0; index < length(); ++index) {
    Type part;
    if (is_attribute() && !maybe_converted_) {
      const Json json = backing()->json;
      part = vague_type_of(json.is_array() ? json.items()[index] : json.members()[index].value);
    } else {
      part = bare().at(index).type();
    }
    if (types.empty() || types.back() != part) types.push_back(std::move(part));
  }
  return types;
}

}  // namespace tfreach::ingest
