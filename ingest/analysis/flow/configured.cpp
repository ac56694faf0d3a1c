#include "ingest/analysis/flow/configured.hpp"

#include <algorithm>

#include "schema/attribute_path.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {

Json attribute_value(const InstanceValues& values, std::string_view path) {
  return part_at(values.known(), parse_attribute_path(path));
}

Json part_at(Json value, const AttributePath& path) {
  for (const PathStep& step : path) {
    if (const auto* name = std::get_if<std::string>(&step)) {
      value = value[*name];
    } else {
      const auto index = static_cast<std::size_t>(std::get<std::int64_t>(step));
      value = index < value.items().size() ? value.items()[index] : Json();
    }
  }
  return value;
}

void ConfiguredPaths::note_argument(InstanceId instance, std::string path, SetBy set_by) {
  std::vector<Noted>& noted = noted_[instance];
  const auto same = std::find_if(noted.begin(), noted.end(), [&](const Noted& other) { return other.path == path; });
  if (same == noted.end()) {
    noted.push_back({std::move(path), set_by});
  } else if (same->set_by != set_by) {
    same->set_by = SetBy::unsure;  // repeated blocks differ
  }
}

// The first note that covers a path counts, so the parts come before the whole.
void ConfiguredPaths::note_impure(InstanceId instance, const std::string& path, const Value& value) {
  const auto set_by = [](Trace trace) {
    const Impurity impurity = trace.impurity();
    return impurity == Impurity::none      ? SetBy::configured
           : impurity == Impurity::certain ? SetBy::generated
                                           : SetBy::unsure;
  };
  if (value.is_collection() && value.deep().impurity() != Impurity::none) {
    note_argument(instance, schema_path(path) + std::string(kShapeStep), set_by(value.shape()));
    for (std::size_t index = 0; index < value.length() && value.is(Value::Kind::map); ++index)
      note_impure(instance, with_name(path, value.key(index)), value.at(index));
  }
  // The elements of a list share one path, and may not all be impure.
  const bool mixed = value.is_sequence() && value.length() > 1 && value.deep().impurity() > value.shape().impurity();
  note_argument(instance, schema_path(path), mixed ? SetBy::unsure : set_by(value.deep()));
}

void ConfiguredPaths::note_block(InstanceId instance, std::string path) {
  std::vector<Noted>& noted = noted_[instance];
  if (std::none_of(noted.begin(), noted.end(), [&](const Noted& other) { return other.path == path; })) {
    noted.push_back({std::move(path), SetBy::configured, true});
  }
}

bool ConfiguredPaths::may_be_computed(InstanceId instance, std::string_view path) const {
  const std::optional<SchemaRole> role = role_of(facts_, workspace_.instances[instance].address, schema_path(path));
  return role != SchemaRole::required && role != SchemaRole::optional;
}

SetBy ConfiguredPaths::of(InstanceId instance, const std::string& attribute) const {
  const std::string path = schema_path(attribute);
  if (const auto noted = noted_.find(instance); noted != noted_.end()) {
    for (const Noted& outer : noted->second) {
      if (!outer.block && is_within(path, outer.path)) return outer.set_by;
      if (outer.block && path == outer.path + std::string(kShapeStep)) return SetBy::configured;
      if (outer.block && path == outer.path) return SetBy::unsure;  // it may hold computed attributes
    }
  }
  const InstanceValues& values = workspace_.values[instance];
  if (!values.before.is_object()) return SetBy::unset;
  // Only the top-level attribute counts, since a null inside a computed value turns unknown with that value.
  const Json top = values.before[root_of(attribute)];
  if (top.is_null()) return SetBy::empty;
  return is_generated(instance, attribute_value(values, attribute)) ? SetBy::generated : SetBy::unset;
}

// Whether the value has the random part of the object's id in it. That does not count if an argument has it too: an
// association often takes its id from what it is attached to, and gets the same id again after a replacement.
bool ConfiguredPaths::is_generated(InstanceId instance, Json value) const {
  const Json state = workspace_.values[instance].before;
  const std::string_view part = value.is_string() ? drawn_part(state["id"].text()) : "";
  if (part.empty() || value.text().find(part) == std::string_view::npos) return false;
  const auto noted = noted_.find(instance);
  return noted == noted_.end() || std::none_of(noted->second.begin(), noted->second.end(), [&](const Noted& argument) {
           return state[argument.path].text().find(part) != std::string_view::npos;
         });
}

}  // namespace tfreach::ingest
