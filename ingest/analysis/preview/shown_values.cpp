#include "ingest/analysis/preview/shown_values.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "ingest/analysis/secrets/sensitive_keys.hpp"
#include "ingest/analysis/values/attributes.hpp"
#include "ingest/analysis/values/settings.hpp"
#include "ingest/language/functions/json_text.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

Value argument_at(const PlannedObject& object, std::string_view path) {
  return part_or_null(object.body.arguments, parse_attribute_path(path));
}

bool has_attribute_within(const std::vector<Attribute>& attributes, std::string_view path) {
  return std::ranges::any_of(attributes, [&](const Attribute& attribute) { return is_within(attribute.path, path); });
}

bool has_index(std::string_view path) {
  return std::ranges::any_of(parse_attribute_path(path),
                             [](const PathStep& step) { return std::holds_alternative<std::int64_t>(step); });
}

class ValueChooser {
 public:
  ValueChooser(const WorkspacePlan& evaluation, TreeSecrets& found)
      : inputs_(evaluation.inputs()),
        found_(found),
        attributes_(found.written(), found.secrets()),
        all_values_(found.written(), found.secrets(), Kept::values),
        settings_(found.written(), inputs_.facts, found.secrets()) {}

  void show(PredictedInstance& instance, const PlannedObject& object) {
    add_planned(instance, object);
    if (instance.changes.empty() || object.before == nullptr) return;
    const std::vector<Attribute> had = attributes_of(*object.before);
    const std::vector<Attribute> has = attributes_of(object);
    std::set<std::string> cut;
    for (PredictedChange& change : instance.changes) {
      const bool is_secret = is_made_from_secret(Tree::edited, object, change.path) ||
                             is_made_from_secret(Tree::base, *object.before, change.path);
      if (is_secret && cut_inside(change.path, {std::string(root_of(change.path))})) cut.insert(change.path);
      if (is_secret || change.sensitivity_only || change.path == "replace_triggered_by" ||
          was_left_out(*object.before, change.path))
        continue;
      if (!change.unknown) change.new_value = kept_value(object, has, change.path);
      // An old value alone would read as if the new one were unset.
      if (change.unknown || !change.new_value.empty()) change.old_value = old_value(object, had, change.path);
      if (change.old_value == change.new_value) change.old_value = change.new_value = "";
    }
    // Of changes that now have one path, one that forces a replacement stays.
    if (cut.empty()) return;
    std::ranges::stable_sort(instance.changes, std::greater(), &Change::forces_replacement);
    std::set<std::string> seen;
    std::erase_if(instance.changes, [&](const Change& change) { return !seen.insert(change.path).second; });
  }

 private:
  // Both tests are needed. The sensitive mark passes through the arguments of other objects, but is lost at
  // `nonsensitive`. Following the references is the other way round.
  bool is_made_from_secret(Tree tree, const PlannedObject& object, const std::string& path) {
    return influences_.of(argument_at(object, path).deep()).mark || found_.reads_secret(tree, object.address, path);
  }

  const Json& json_of(const PlannedObject& object) const { return found_.written().values[found_.id_of(object)].after; }

  std::vector<Attribute> attributes_of(const PlannedObject& object) {
    return attributes_.read(found_.id_of(object), json_of(object));
  }

  // Empty unless all of it is known and kept.
  std::string kept_value(const PlannedObject& object, const std::vector<Attribute>& attributes,
                         const std::string& path) {
    const Value value = argument_at(object, path);
    if (!value.is_concrete()) return "";
    const std::string text = settings_.value_at(found_.id_of(object), json_of(object), attributes, path);
    return !value.is_collection() || text == encode_json(value) ? text : "";
  }

  // A provider may mark an argument whose name gives nothing away. Then the store lacks the value that it had.
  static bool was_left_out(const PlannedObject& before, const std::string& path) {
    if (before.stored == nullptr || before.kept == nullptr || argument_at(before, path).is(Value::Kind::null))
      return false;
    return !before.kept->scalar(path) && !before.kept->length(path) &&
           !has_attribute_within(before.stored->attributes, path);
  }

  // A plan shows the stored value as the old one. Inside a nested block the base tree's value is used instead, since a
  // provider stores blocks in an order of its own.
  std::string old_value(const PlannedObject& object, const std::vector<Attribute>& had, const std::string& path) {
    const PlannedObject& before = *object.before;
    if (has_index(path)) return keeps_positions(object, path) ? kept_value(before, had, path) : "";
    const std::optional<Value> stored = before.kept != nullptr ? before.kept->whole(path) : std::nullopt;
    if (stored) return encode_json(*stored);
    return before.is_declared ? kept_value(before, had, path) : "";
  }

  // Whether each block on the way has taken the place of the one that stood there, and has not only shifted.
  bool keeps_positions(const PlannedObject& object, const std::string& path) const {
    return std::ranges::all_of(enclosing_paths(path), [&](std::string_view outer) {
      const Value list = argument_at(object, parent_of(outer));
      if (!list.is_sequence()) return true;
      const Fingerprint former = inputs_.symbols.fingerprint(argument_at(*object.before, outer));
      const auto is_former = [&](const Value& block) { return inputs_.symbols.fingerprint(block) == former; };
      return argument_at(*object.before, parent_of(outer)).length() == list.length() &&
             std::ranges::none_of(list.items(), is_former);
    });
  }

  // The planned attributes tell `blast` which look-ups still find the object. A look-up may search by any value, and
  // no answer shows these attributes, so they include values that the store would not keep.
  void add_planned(PredictedInstance& instance, const PlannedObject& object) {
    instance.planned = all_values_.read(found_.id_of(object), json_of(object));
    std::vector<std::string> edited;
    edited.reserve(instance.changes.size());
    for (const Change& change : instance.changes) edited.push_back(change.path);
    if (instance.action == Action::create) edited = arguments_and_tags(object);
    for (const std::string& path : edited) {
      const Value value = argument_at(object, path);
      if (!value.is(Value::Kind::null) && (!value.is_concrete() || !has_attribute_within(instance.planned, path)))
        instance.unknown_paths.push_back(path);
    }
    // What the edit leaves alone stays as the provider has worded it, or as it has drifted.
    const KeptValues* stored = object.before != nullptr ? object.before->kept : nullptr;
    for (Attribute& attribute : instance.planned) {
      const auto is_over = [&](const std::string& path) { return overlaps(path, attribute.path); };
      const auto value =
          stored != nullptr && std::ranges::none_of(edited, is_over) ? stored->scalar(attribute.path) : std::nullopt;
      if (value) attribute.value = text_of(*value).value_or(attribute.value);
    }
  }

  static std::vector<std::string> arguments_and_tags(const PlannedObject& object) {
    std::vector<std::string> paths;
    for (const auto& [name, value] : object.body.arguments.members()) {
      if (!value.is(Value::Kind::map)) paths.push_back(with_name("", name));
      for (std::size_t index = 0; value.is(Value::Kind::map) && index < value.length(); ++index)
        paths.push_back(with_name(name, value.key(index)));
    }
    return paths;
  }

  const PlanInputs& inputs_;
  TreeSecrets& found_;
  InfluenceReader influences_{inputs_.influences, inputs_.name};
  AttributeReader attributes_;  // gives what the store would keep
  AttributeReader all_values_;  // gives every value that is no secret
  SettingReader settings_;
};

}  // namespace

void add_shown_values(PredictedPlan& plan, const WorkspacePlan& evaluation, TreeSecrets& found) {
  std::map<Address, PredictedInstance*> changing;
  for (PredictedInstance& instance : plan.instances) {
    if (instance.action == Action::create || !instance.changes.empty()) changing[instance.address] = &instance;
  }
  ValueChooser chooser(evaluation, found);
  for (const PlannedObject& object : evaluation.objects(Tree::edited)) {
    if (const auto instance = changing.find(object.address); instance != changing.end())
      chooser.show(*instance->second, object);
  }
}

}  // namespace tfreach::ingest
