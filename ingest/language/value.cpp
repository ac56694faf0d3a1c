#include "ingest/language/value.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

constexpr int kMaxValueDepth = 200;
constexpr std::size_t kBytesPerStep = 64;

std::optional<double> parse_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

}  // namespace

// A collection that is read from JSON only as far as an expression reaches into it.
struct Value::Backing {
  Json json;
  TraceArena* traces = nullptr;  // null for a constant
  InstanceId instance;
  std::string path;
  const ObjectValues* values = nullptr;  // for the instance itself
  Typing typing = Typing::schema;
};

struct Value::Data {
  std::string text;
  std::vector<Value> items;
  std::vector<std::string> keys;
  std::optional<Backing> backing;
  Trace shape;
  Trace deep;
  std::size_t size = 1;
  int depth = 0;
  bool concrete = true;
};

Value Value::boolean(bool truth) {
  Value value = number(truth ? 1 : 0);
  value.kind_ = Kind::boolean;
  return value;
}

Value Value::number(double number) {
  Value value;
  value.kind_ = Kind::number;
  value.number_ = number;
  return value;
}

Value Value::opaque(Trace trace) {
  Value value;
  value.kind_ = Kind::opaque;
  value.trace_ = trace;
  return value;
}

Value Value::error(Trace trace) {
  Value value = opaque(trace);
  value.kind_ = Kind::error;
  return value;
}

Value Value::of_data(Kind kind, Data data) {
  std::vector<Trace> traces;
  data.size += data.text.size() / kBytesPerStep;
  for (const Value& item : data.items) {
    if (item.is(Kind::error)) return item;
    if (const Trace trace = item.deep()) traces.push_back(trace);
    data.size += item.size();
    data.depth = std::max(data.depth, item.data_ ? item.data_->depth + 1 : 1);
    data.concrete = data.concrete && item.is_concrete();
  }
  if (data.size > kMaxValueSize || data.depth > kMaxValueDepth) throw TooMuchWork();
  data.deep |= Trace::join(traces);
  // An unknown element might equal another, so it leaves the length and the order of a set unknown.
  if (kind == Kind::set && data.items.size() > 1) data.shape = data.deep.loosened(kLossy);
  Value value;
  value.kind_ = kind;
  value.data_ = std::make_shared<const Data>(std::move(data));
  return value;
}

Value Value::string(std::string text) { return of_data(Kind::string, {.text = std::move(text)}); }

Value Value::list(std::vector<Value> items) { return of_data(Kind::list, {.items = std::move(items)}); }

Value Value::set(std::vector<Value> items) {
  const Value all = list(items);
  if (!all.is_concrete()) return all.is(Kind::error) ? all : opaque().with(all.deep(), Refinement::not_null);
  std::stable_sort(items.begin(), items.end(), [](const Value& a, const Value& b) { return compare(a, b) < 0; });
  items.erase(std::unique(items.begin(), items.end(), equal), items.end());
  const Value distinct = of_data(Kind::set, {.items = std::move(items)});
  return distinct.length() == all.length() ? distinct : distinct.with(all.deep());
}

Value Value::map(Members members) {
  std::stable_sort(members.begin(), members.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  Data data;
  for (auto& [key, value] : members) {
    if (!data.keys.empty() && data.keys.back() == key) {
      data.items.back() = std::move(value);
      continue;
    }
    data.size += key.size() / kBytesPerStep;
    data.keys.push_back(std::move(key));
    data.items.push_back(std::move(value));
  }
  return of_data(Kind::map, std::move(data));
}

Value Value::of_json(Json json) { return of_backing({.json = json}); }

Value Value::of_instance(TraceArena& traces, InstanceId instance, const ObjectValues& values, Typing typing) {
  const Json json = values.known();
  return of_backing({.json = json, .traces = &traces, .instance = instance, .values = &values, .typing = typing});
}

Value Value::of_backing(Backing backing) {
  const Json json = backing.json;
  const Trace whole = backing.traces != nullptr ? backing.traces->attribute(backing.instance, backing.path) : Trace();
  if (json.is_array() || json.is_object() || backing.values != nullptr) {
    Data data{.deep = whole, .size = 1 + json.items().size() + json.members().size()};
    if (whole && backing.values == nullptr) {
      data.shape = backing.traces->attribute(backing.instance, backing.path + std::string(kShapeStep));
      if (backing.typing == Typing::terraform_data) data.shape = data.shape.loosened(kMayKeepShape);
    }
    data.backing = std::move(backing);
    return of_data(json.is_array() ? Kind::list : Kind::map, std::move(data));
  }
  const bool is_output = backing.typing == Typing::remote_state && root_of(backing.path) == "outputs";
  const Refinement refinement = is_output ? Refinement::untyped : Refinement::none;
  switch (json.kind()) {
    case Json::Kind::boolean: return boolean(json.is_true()).with(whole, refinement);
    case Json::Kind::string: return string(std::string(json.text())).with(whole, refinement);
    case Json::Kind::number: {
      const auto parsed = parse_number(json.text());
      return (parsed ? number(*parsed) : opaque()).with(whole, refinement);
    }
    default: return Value().with(whole);
  }
}

bool Value::is_concrete() const { return !is(Kind::opaque) && !is(Kind::error) && (!data_ || data_->concrete); }

bool Value::is_attribute() const { return data_ && data_->backing && data_->backing->traces != nullptr; }

const std::string& Value::text() const {
  static const std::string kNone;
  return data_ ? data_->text : kNone;
}

std::size_t Value::length() const {
  if (!data_) return 0;
  if (!data_->backing) return data_->items.size();
  return data_->backing->json.items().size() + data_->backing->json.members().size();
}

std::size_t Value::size() const { return data_ ? data_->size : 1; }

std::string_view Value::key(std::size_t index) const {
  return data_->backing ? data_->backing->json.members()[index].key : data_->keys[index];
}

Value Value::member(std::string_view key, Json json) const {
  const Backing& outer = *data_->backing;
  Backing inner{json, outer.traces, outer.instance, outer.traces != nullptr ? with_name(outer.path, key) : ""};
  if (const ObjectValues* values = outer.values) {
    // What is planned holds where it is known, and else what the state has.
    const Json* known = holds_true(values->after_unknown[key]) ? nullptr : values->after.find(key);
    if (known == nullptr) known = values->before.find(key);
    if (known == nullptr) return opaque(outer.traces->attribute(outer.instance, inner.path)).with(trace_);
    inner.json = *known;
  }
  inner.typing = outer.typing;
  if (key == "id" && outer.typing == Typing::terraform_data && outer.values != nullptr) {
    const Value id = of_backing(std::move(inner));
    return id.bare().with(id.added(), Refinement::not_null).with(trace_);
  }
  return of_backing(std::move(inner)).with(trace_);
}

Value Value::at(std::size_t index) const {
  if (!data_->backing)
    return data_->items[index].with(trace_, trace_ ? std::min(refinement_, Refinement::none) : Refinement::none);
  const Backing& outer = *data_->backing;
  if (is(Kind::map)) return member(key(index), outer.json.members()[index].value);
  std::string path = outer.traces != nullptr ? with_index(outer.path, static_cast<std::int64_t>(index)) : "";
  return of_backing({outer.json.items()[index], outer.traces, outer.instance, std::move(path), nullptr, outer.typing})
      .with(trace_);
}

std::optional<Value> Value::find(std::string_view key) const {
  if (!is(Kind::map)) return std::nullopt;
  if (data_->backing) {
    const Json* json = data_->backing->json.find(key);
    if (json == nullptr && data_->backing->values == nullptr) return std::nullopt;
    return member(key, json != nullptr ? *json : Json());
  }
  const auto found = std::lower_bound(data_->keys.begin(), data_->keys.end(), key);
  if (found == data_->keys.end() || *found != key) return std::nullopt;
  return at(found - data_->keys.begin());
}

std::vector<Value> Value::items() const {
  std::vector<Value> all;
  all.reserve(length());
  for (std::size_t index = 0; index < length(); ++index) all.push_back(at(index));
  return all;
}

Value Value::key_value(std::size_t index) const {
  if (is(Kind::set)) return at(index);
  return is(Kind::map) ? string(std::string(key(index))) : number(static_cast<double>(index));
}

Trace Value::shape() const { return data_ ? trace_ | data_->shape : trace_; }

Trace Value::deep() const { return data_ ? trace_ | data_->deep : trace_; }

Value Value::with(Trace trace, Refinement refinement) const {
  Value value = known_to_be(refinement);
  if (!trace_ && (trace || refinement != Refinement::none)) {
    value.refinement_ = refinement;
  } else if (trace) {
    value.refinement_ = std::min(refinement_, refinement);
  }
  value.trace_ |= trace;
  return value;
}

Value Value::known_to_be(Refinement known) const {
  Value value = *this;
  value.known_ = std::max(known_, known);
  return value;
}

Value Value::bare() const {
  Value value = *this;
  value.trace_ = {};
  return value;
}

int compare(const Value& a, const Value& b) {
  const auto order = [](const auto& x, const auto& y) { return x < y ? -1 : y < x ? 1 : 0; };
  if (a.kind() != b.kind() && !(a.is_sequence() && b.is_sequence())) return order(a.kind(), b.kind());
  if (a.is(Value::Kind::string)) return a.text().compare(b.text());
  if (!a.is_collection()) return order(a.number(), b.number());
  if (a.identity() == b.identity()) return 0;
  for (std::size_t index = 0; index < std::min(a.length(), b.length()); ++index) {
    if (a.is(Value::Kind::map) && a.key(index) != b.key(index)) return order(a.key(index), b.key(index));
    if (const int result = compare(a.bare().at(index), b.bare().at(index))) return result;
  }
  return order(a.length(), b.length());
}

bool equal(const Value& a, const Value& b) { return a.length() == b.length() && compare(a, b) == 0; }

std::optional<std::string> text_of(const Value& value) {
  if (value.is(Value::Kind::string)) return value.text();
  if (value.is(Value::Kind::boolean)) return value.truth() ? "true" : "false";
  if (!value.is(Value::Kind::number)) return std::nullopt;
  std::array<char, 400> digits{};  // the longest double, written out
  return std::string(digits.data(),
                     std::to_chars(digits.begin(), digits.end(), value.number() + 0.0, std::chars_format::fixed).ptr);
}

std::optional<double> number_of(const Value& value) {
  if (value.is(Value::Kind::number)) return value.number();
  return value.is(Value::Kind::string) ? parse_number(value.text()) : std::nullopt;
}

std::optional<bool> truth_of(const Value& value) {
  if (value.is(Value::Kind::boolean)) return value.truth();
  if (value.text() == "true" || value.text() == "false") return value.text() == "true";
  return std::nullopt;
}

}  // namespace tfreach::ingest
