#include "ingest/analysis/preview/kept_values.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "ingest/analysis/flow/roles.hpp"
#include "ingest/analysis/identity/attribute_names.hpp"
#include "ingest/language/functions/function.hpp"
#include "ingest/language/functions/json_text.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

// The store has a row for each identifier inside a policy or a script too, at the path of the whole text. Only a name
// such as `vpc_id` or `role_arns` says that the row is all of the value.
bool is_whole_value(const Attribute& attribute) {
  if (attribute.role != AttributeRole::held) return attribute.role != AttributeRole::value;
  const std::string name = last_name_of(attribute.path);
  const NameMeaning meaning = meaning_of(name);
  const std::string_view last_word = std::string_view(name).substr(name.rfind('_') + 1);
  return meaning.id || meaning.reference || meaning.address || last_word == "arn" || last_word == "arns";
}

}  // namespace

void KeptValues::read() const {
  if (unread_ == nullptr) return;
  const Instance& stored = *std::exchange(unread_, nullptr);
  try {
    for (const std::string* settings : {&stored.naming_settings, &stored.settings}) {
      if (!settings->empty()) add_settings("", decode_json(*settings));
    }
    if (!stored.tags.empty()) tags_ = decode_json(stored.tags);
  } catch (const InvalidCall&) {  // NOLINT(bugprone-empty-catch)
    // Settings that are no JSON tell nothing, and what they would have told stays a symbol.
  }
  for (const Attribute& attribute : stored.attributes) {
    if (is_whole_value(attribute)) scalars_.try_emplace(attribute.path, Value::string(attribute.value));
  }
}

void KeptValues::add_settings(const std::string& path, const Value& value) const {
  if (value.is_sequence()) lengths_[path] = value.length();
  for (std::size_t index = 0; index < value.length(); ++index) {
    add_settings(
        value.is_sequence() ? with_index(path, static_cast<std::int64_t>(index)) : with_name(path, value.key(index)),
        value.at(index));
  }
  if (text_of(value)) scalars_.emplace(path, value);
  // In a list, a null stands for an item that is not kept.
  if (value.is(Value::Kind::null) && !path.ends_with(']')) nulls_.insert(path);
}

bool KeptValues::is_null(const std::string& path) const {
  read();
  return nulls_.contains(path);
}

bool KeptValues::lacks_tag(std::string_view key) const {
  read();
  return tags_.is(Value::Kind::map) && !tags_.find(key);
}

std::optional<Value> KeptValues::scalar(const std::string& path) const {
  read();
  const auto found = scalars_.find(path);
  return found != scalars_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<std::size_t> KeptValues::length(const std::string& path) const {
  read();
  const auto found = lengths_.find(path);
  return found != lengths_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<Value> KeptValues::whole(const std::string& path) const {
  const auto count = length(path);
  if (!count) return scalar(path);
  std::vector<Value> items;
  for (std::size_t index = 0; index < *count; ++index) {
    auto item = scalar(with_index(path, static_cast<std::int64_t>(index)));
    if (!item) return std::nullopt;
    items.push_back(std::move(*item));
  }
  return Value::tuple(std::move(items));
}

}  // namespace tfreach::ingest
