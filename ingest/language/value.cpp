#include "ingest/language/value.hpp"

#include <algorithm>
#include <compare>

#include "ingest/language/set_order.hpp"
#include "ingest/language/value_data.hpp"
#include "schema/quoting.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kBytesPerStep = 64;
constexpr std::size_t kMaxCauses = 8;  // further ones are merged, and keep only the facts that they share

Type structure_of(const Value& value) {
  std::vector<Type> elements;
  std::vector<Type::Attribute> attributes;
  for (std::size_t index = 0; index < value.length(); ++index) {
    if (value.is_sequence()) {
      elements.push_back(value.at(index).type());
    } else {
      attributes.push_back({std::string(value.key(index)), value.at(index).type()});
    }
  }
  return value.is_sequence() ? Type::tuple(std::move(elements)) : Type::object(std::move(attributes));
}

// Equal elements are one in a set. When one of them turns unknown the other stays, so the element only may change.
std::vector<Value> distinct_in_order(std::vector<Value> items) {
  std::vector<SetRank> ranked;
  ranked.reserve(items.size());
  for (Value& item : items) ranked.emplace_back(std::move(item));
  std::stable_sort(ranked.begin(), ranked.end());
  items.clear();
  for (auto first = ranked.begin(); first != ranked.end();) {
    const auto end = std::find_if(first + 1, ranked.end(), [&](const SetRank& next) { return *first < next; });
    std::vector<Trace> traces;
    for (auto same = first; end - first > 1 && same != end; ++same) traces.push_back(same->value().deep());
    const Trace any = Trace::join(traces);
    items.push_back(any ? first->value().bare().with(any.loosened(kMentioned)) : first->value());
    first = end;
  }
  return items;
}

}  // namespace

Value Value::null(Type type) {
  Value value;
  value.type_ = std::move(type);
  return value;
}

Value Value::boolean(bool truth) {
  Value value = null(Type::boolean());
  value.kind_ = Kind::boolean;
  value.truth_ = truth;
  return value;
}

Value Value::number(Number number) { return of_data(Kind::number, Type::number(), {.content = std::move(number)}); }

Value Value::string(std::string text) {
  const std::size_t size = 1 + text.size() / kBytesPerStep;
  return of_data(Kind::string, Type::string(), {.content = normalize(std::move(text)), .size = size});
}

Value Value::opaque(Trace trace, Type type, Refinement known) {
  Value value = known == Refinement() ? null(std::move(type))
                                      : of_data(Kind::opaque, std::move(type), {.content = std::move(known)});
  value.kind_ = Kind::opaque;
  return value.with(trace);
}

Value Value::symbolic(const Symbol& symbol, Type type, Refinement known, Trace inside) {
  return of_data(Kind::opaque, std::move(type), {.content = std::move(known), .deep = inside, .symbol = &symbol});
}

Value Value::error(Trace trace, Type type) {
  Value value = null(std::move(type));
  value.kind_ = Kind::error;
  return value.with(trace);
}

Value Value::of_data(Kind kind, Type type, Data data) {
  if (data.size > kMaxValueSize || data.depth > kMaxValueDepth) throw TooMuchWork();
  Value value = null(std::move(type));
  value.kind_ = kind;
  value.data_ = std::make_shared<const Data>(std::move(data));
  return value;
}

Value Value::of_elements(Kind kind, Type type, Elements elements) {
  Data data;
  std::vector<Trace> traces{elements.length_cause.trace};
  std::optional<Trace> failure;
  for (const Value& item : elements.items) {
    if (item.is(Kind::error) && !failure) failure = item.deep();
    if (const Trace trace = item.deep()) traces.push_back(trace);
    data.size += item.size();
    data.depth = std::max(data.depth, item.data_ ? item.data_->depth + 1 : 1);
    data.concrete = data.concrete && item.is_concrete();
  }
  for (const std::string& key : elements.keys) data.size += key.size() / kBytesPerStep;
  data.deep = Trace::join(traces);
  data.content = std::move(elements);
  const Value value = of_data(kind, std::move(type), std::move(data));
  return failure ? error(*failure, value.type()) : value;
}

Value Value::tuple(std::vector<Value> items) { return sequence_of(Type::any(), std::move(items)); }

Value Value::object(Members members) { return mapping_of(Type::any(), std::move(members)); }

Value Value::list(const Type& element, std::vector<Value> items) {
  return sequence_of(Type::list(element), std::move(items));
}

Value Value::set(const Type& element, std::vector<Value> items) {
  return sequence_of(Type::set(element), std::move(items));
}

Value Value::map(const Type& element, Members members) { return mapping_of(Type::map(element), std::move(members)); }

Value Value::sequence_of(const Type& type, std::vector<Value> items) {
  if (!type.is(Type::Kind::set))
    return of_elements(Kind::list, type.is_structure() ? Type::any() : type, {.items = std::move(items)});
  Value all = of_elements(Kind::list, type, {.items = items});
  if (all.is(Kind::error)) return all;
  const Refinement some = Refinement::between(1, static_cast<double>(items.size()));
  if (!all.is_concrete()) return opaque({}, type, some).with(all.deep(), some);
  Elements elements{.items = distinct_in_order(std::move(items))};
  if (all.length() > 1) elements.length_cause = {all.deep().loosened(kLossy), some};
  const bool collapsed = elements.items.size() < all.length();
  // What makes two equal elements differ surely changes the set.
  if (collapsed) elements.length_cause.trace = all.deep();
  return of_elements(Kind::set, type, std::move(elements));
}

Value Value::mapping_of(const Type& type, Members members) {
  const auto by_key = [](const auto& a, const auto& b) { return a.first < b.first; };
  if (!std::is_sorted(members.begin(), members.end(), by_key)) std::stable_sort(members.begin(), members.end(), by_key);
  Elements elements;
  for (auto& [key, value] : members) {
    if (!elements.keys.empty() && elements.keys.back() == key) {
      if (!elements.items.back().is(Kind::error)) elements.items.back() = std::move(value);
      continue;
    }
    elements.keys.push_back(std::move(key));
    elements.items.push_back(std::move(value));
  }
  return of_elements(Kind::map, type.is_structure() ? Type::any() : type, std::move(elements));
}

const Value::Elements* Value::elements() const { return data_ ? std::get_if<Elements>(&data_->content) : nullptr; }

const Value::Backing* Value::backing() const {
  const auto* held = data_ ? std::get_if<std::unique_ptr<const Backing>>(&data_->content) : nullptr;
  return held != nullptr ? held->get() : nullptr;
}

Type Value::type() const {
  if (maybe_converted_) return is_sequence() ? Type::sequence() : is(Kind::map) ? Type::mapping() : Type::unsure();
  if (!is_tuple() && !is_object()) return type_;
  if (data_->structure.is(Type::Kind::any)) data_->structure = structure_of(bare());
  return data_->structure;
}

bool Value::is_concrete() const { return !is(Kind::opaque) && !is(Kind::error) && (!data_ || data_->concrete); }

bool Value::is_attribute() const { return backing() != nullptr && backing()->traces != nullptr; }

const Number& Value::number() const {
  static const Number kZero;
  return is(Kind::number) ? std::get<Number>(data_->content) : kZero;
}

const std::string& Value::text() const {
  static const std::string kNone;
  return is(Kind::string) ? std::get<std::string>(data_->content) : kNone;
}

const Refinement& Value::known() const {
  static const Refinement kNothing;
  return is(Kind::opaque) && data_ ? std::get<Refinement>(data_->content) : kNothing;
}

const Symbol* Value::symbol() const { return data_ ? data_->symbol : nullptr; }

std::size_t Value::length() const {
  if (const Backing* backed = backing()) return backed->json.items().size() + backed->json.members().size();
  return elements() != nullptr ? elements()->items.size() : 0;
}

std::size_t Value::size() const { return data_ ? data_->size : 1; }

std::string_view Value::key(std::size_t index) const {
  return backing() != nullptr ? backing()->json.members()[index].key : elements()->keys[index];
}

// Of the facts about an unknown collection, only its type says anything about an element.
Value Value::as_part(Value part) const {
  if (maybe_converted_) part = part.with_unsure_type();
  if (!added_) return part;
  std::vector<Cause> causes;
  causes.reserve(added_->causes.size());
  for (const Cause& cause : added_->causes) causes.push_back({cause.trace, cause.left.type_only()});
  return part.with(causes);
}

Value Value::at(std::size_t index) const {
  if (backing() == nullptr) return as_part(elements()->items[index]);
  return as_part(is(Kind::map) ? member(key(index), backing()->json.members()[index].value) : item(index));
}

std::optional<Value> Value::find(std::string_view key) const {
  if (!is(Kind::map)) return std::nullopt;
  if (const Backing* backed = backing()) {
    const Json* json = backed->json.find(key);
    if (json == nullptr && backed->values == nullptr) return std::nullopt;
    return as_part(member(key, json != nullptr ? *json : Json()));
  }
  const std::vector<std::string>& keys = elements()->keys;
  const auto found = std::lower_bound(keys.begin(), keys.end(), key);
  if (found == keys.end() || *found != key) return std::nullopt;
  return at(found - keys.begin());
}

std::vector<Value> Value::items() const {
  std::vector<Value> all;
  all.reserve(length());
  for (std::size_t index = 0; index < length(); ++index) all.push_back(at(index));
  return all;
}

Value::Members Value::members() const {
  Members all;
  all.reserve(length());
  for (std::size_t index = 0; index < length(); ++index) all.emplace_back(key(index), at(index));
  return all;
}

Value Value::key_value(std::size_t index) const {
  if (is(Kind::set)) return at(index);
  return is(Kind::map) ? string(std::string(key(index))) : number(index);
}

Value Value::retyped(Type type) const {
  Value value = *this;
  value.type_ = std::move(type);
  value.maybe_converted_ = false;
  return value;
}

Value Value::with_unsure_type() const {
  Value value = *this;
  value.maybe_converted_ = !is(Kind::error) && !type_.is(Type::Kind::string);  // a string is converted to nothing else
  if (is_collection() && (is_tuple() || is_object())) value.type_ = is_tuple() ? Type::sequence() : Type::mapping();
  return value;
}

std::vector<Cause> Value::causes() const {
  std::vector<Cause> all(added_causes().begin(), added_causes().end());
  if (const Backing* backed = backing()) all.insert(all.end(), backed->causes.begin(), backed->causes.end());
  return all;
}

Cause Value::length_cause() const { return elements() != nullptr ? elements()->length_cause : Cause(); }

Trace Value::shape() const { return added() | (backing() != nullptr ? backing()->shape : length_cause().trace); }

Trace Value::deep() const { return data_ ? added() | data_->deep : added(); }

bool Value::keeps_shape(const Refinement& left) const {
  if (!left.typed || !is_collection()) return false;
  return is_tuple() || is_object() || (type_.is_vague() && left.least == left.most);
}

Value Value::with(Trace trace, Refinement left) const {
  const Cause cause{trace, std::move(left)};
  return trace ? with(std::span(&cause, 1)) : *this;
}

Value Value::with(std::span<const Cause> causes) const {
  if (std::none_of(causes.begin(), causes.end(), [](const Cause& cause) { return bool(cause.trace); })) return *this;
  Added added;
  std::vector<std::vector<Trace>> others;  // for each of its causes, the further traces that leave the same
  for (const std::span<const Cause> some : {added_causes(), causes}) {
    for (const Cause& cause : some) {
      if (!cause.trace) continue;
      auto same = std::ranges::find(added.causes, cause.left, &Cause::left);
      if (same == added.causes.end() && added.causes.size() < kMaxCauses) {
        added.causes.push_back(cause);
        continue;
      }
      if (same == added.causes.end()) {
        --same;
        same->left = same->left.in_common(cause.left);
      }
      others.resize(added.causes.size());
      others[same - added.causes.begin()].push_back(cause.trace);
    }
  }
  for (std::size_t index = 0; index < others.size(); ++index) {
    if (others[index].empty()) continue;
    others[index].push_back(added.causes[index].trace);
    added.causes[index].trace = Trace::join(others[index]);
  }
  for (const Cause& cause : added.causes) added.all |= cause.trace;
  Value value = *this;
  value.added_ = std::make_shared<const Added>(std::move(added));
  return value;
}

Value Value::bare() const {
  Value value = *this;
  value.added_.reset();
  return value;
}

Trace Value::added() const { return added_ ? added_->all : Trace(); }

std::span<const Cause> Value::added_causes() const { return added_ ? added_->causes : std::span<const Cause>(); }

int compare(const Value& a, const Value& b) {
  const auto order = [](const auto& x, const auto& y) { return x < y ? -1 : y < x ? 1 : 0; };
  if (a.kind() != b.kind() && !(a.is_sequence() && b.is_sequence())) return order(a.kind(), b.kind());
  if (a.is(Value::Kind::string)) return a.text().compare(b.text());
  if (a.is(Value::Kind::number)) return a.number() == b.number() ? 0 : order(a.number(), b.number());
  if (!a.is_collection()) return order(a.truth(), b.truth());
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
  return value.is(Value::Kind::number) ? std::optional(value.number().text()) : std::nullopt;
}

std::optional<Number> number_of(const Value& value) {
  if (value.is(Value::Kind::number)) return value.number();
  return value.is(Value::Kind::string) ? Number::parse(value.text()) : std::nullopt;
}

std::optional<std::int64_t> integer_of(const Value& value) {
  const auto number = number_of(value);
  return number ? number->to_integer() : std::nullopt;
}

std::optional<bool> truth_of(const Value& value) {
  if (value.is(Value::Kind::boolean)) return value.truth();
  if (value.text() == "true" || value.text() == "1") return true;
  if (value.text() == "false" || value.text() == "0") return false;
  return std::nullopt;
}

}  // namespace tfreach::ingest
