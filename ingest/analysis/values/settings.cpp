#include "ingest/analysis/values/settings.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <variant>

#include "ingest/analysis/identity/attribute_names.hpp"
#include "ingest/analysis/identity/name_memo.hpp"
#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/analysis/secrets/free_text.hpp"
#include "ingest/analysis/secrets/json_text.hpp"
#include "schema/ascii.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kLongestSetting = 64;
constexpr std::size_t kLongestPort = 5;

// What a member's name says of whether it holds a setting.
struct SettingName {
  bool is_schema_name = false;  // Terraform allows an attribute only lower-case letters, digits and underscores
  bool is_secret = false;
  bool is_payload = false;
  bool is_free_text = false;
  bool is_volatile = false;
  bool is_digest = false;
  bool is_descriptive = false;
  bool is_doubtful = false;
};

SettingName judge_setting_name(std::string_view name) {
  return {.is_schema_name = is_schema_name(name),
          .is_secret = is_secret_name(name),
          .is_payload = follows(Convention::generic_payload, name),
          .is_free_text = follows(Convention::text_payload, name),
          .is_volatile = follows(Convention::volatile_value, name),
          .is_digest = meaning_of(name).digest,
          .is_descriptive = is_descriptive_name(name),
          .is_doubtful = is_doubtful_name(name)};
}

SettingName setting_name(std::string_view name) {
  thread_local NameMemo memo(judge_setting_name);
  return memo(name);
}

// `t3.micro`, `0.0.0.0/0`, `s3:Get*`, `$Latest`.
bool is_one_word(std::string_view text) {
  const auto belongs = [](char c) {
    return is_letter_or_digit(c) || std::string_view("._-:/*+@").find(c) != std::string_view::npos;
  };
  if (text.starts_with('$')) text.remove_prefix(1);
  return text.size() <= kLongestSetting && std::all_of(text.begin(), text.end(), belongs);
}

bool is_empty_value(const Json& value) {
  return value.text().empty() && value.items().empty() && value.members().empty();
}

bool is_identifier(const Attribute& attribute) {
  return attribute.role == AttributeRole::own || attribute.role == AttributeRole::held;
}

}  // namespace

std::string SettingReader::settings(InstanceId instance, const Json& object, std::span<const Attribute> attributes) {
  if (secrets_.kept == Kept::identifiers || !begin(instance, object, attributes, Attributes::left_out)) return {};
  write_members(object, {});
  return text_;
}

std::string SettingReader::naming_settings(InstanceId instance, const Json& object,
                                           std::span<const Attribute> attributes) {
  if (secrets_.kept == Kept::identifiers || !begin(instance, object, attributes, Attributes::identifiers_kept))
    return {};
  std::set<std::string_view> roots;
  for (const Attribute& attribute : attributes) {
    const std::string_view root = root_of(attribute.path);
    if (is_identifier(attribute) && !follows(Convention::identity, root)) roots.insert(root);
  }
  text_ = "{";
  for (const JsonMember& member : object.members()) {
    if (roots.contains(member.key)) write_member(object, member, {});
  }
  return text_ == "{" ? "" : text_ + '}';
}

std::string SettingReader::value_at(InstanceId instance, const Json& object, std::span<const Attribute> attributes,
                                    std::string_view path) {
  if (!begin(instance, object, attributes, Attributes::all_kept)) return {};
  Json value = object;
  Position position;
  const AttributePath steps = parse_attribute_path(path);
  for (const PathStep& step : steps) {
    if (const auto* name = std::get_if<std::string>(&step)) {
      const JsonMember member{*name, value[*name]};
      position = enter_member(value, member, position);
      value = member.value;
    } else {
      const auto index = static_cast<std::size_t>(std::get<std::int64_t>(step));
      if (index >= value.items().size()) return position.is_hidden ? "" : "null";
      position = enter_item(value, index, position);
      value = value.items()[index];
    }
  }
  return write(value, position) ? text_ : "";
}

// Returns whether anything of the object may be kept.
bool SettingReader::begin(InstanceId instance, const Json& object, std::span<const Attribute> attributes,
                          Attributes treatment) {
  const Address& address = workspace_.instances[instance].address;
  if (!object.is_object() || is_state_reader(address) || is_generated_secret(address, object)) return false;
  type_facts_ = facts_.of({address.type}).facts;
  payloads_ = secret_payloads(address.type, object);
  values_ = &workspace_.values[instance];
  attributes_.clear();
  for (const Attribute& attribute : attributes) {
    if (treatment == Attributes::all_kept || is_identifier(attribute)) attributes_.push_back(&attribute);
  }
  std::ranges::sort(attributes_, {}, [](const Attribute* one) { return std::tie(one->value, one->path); });
  treatment_ = treatment;
  path_ = {};
  text_.clear();
  return !is_marked(object);
}

SettingReader::Position SettingReader::enter_member(const Json& object, const JsonMember& member, Position outer) {
  const SettingName name = setting_name(member.key);
  const bool is_top = path_.depth() == 0;
  // The objects in a list are blocks. Any other may be a map, whose keys are the user's own.
  const bool is_in_block = is_top || path_.is_at_item();
  bool is_declared = outer.is_declared && name.is_schema_name && (is_in_block || declares_member(member.key));
  path_.enter(member.key);
  if (!is_empty_value(member.value)) {
    const bool has_any_type = is_top && values_->types.find(member.key) != nullptr;
    is_declared = is_declared && !has_any_type && (!name.is_payload || is_block());
  }
  const std::string_view called = name_of_member(object, member.key);
  const bool is_secret = name.is_secret || (called != member.key && is_secret_name(called)) ||
                         (is_top && std::ranges::count(payloads_, member.key) > 0);
  return {member.key, is_declared && !name.is_volatile, outer.is_hidden || is_secret || is_marked(member.value)};
}

SettingReader::Position SettingReader::enter_item(const Json& list, std::size_t index, Position outer) {
  path_.enter(index);
  const bool follows_option = index > 0 && is_secret_option(list.items()[index - 1].text());
  return {outer.name, outer.is_declared, outer.is_hidden || follows_option || is_marked(list.items()[index])};
}

// A raw state gives a set's element by its value and not by an index. Such a mark covers the whole set.
bool SettingReader::is_marked(const Json& value) const {
  if (values_->sensitive_paths.empty() && values_->sensitive_before_refresh.empty()) return false;
  const std::string path = path_.text();
  for (const auto* marks : {&values_->sensitive_paths, &values_->sensitive_before_refresh}) {
    const auto any_starts_with = [&](const std::string& start) {
      const auto next = std::ranges::lower_bound(*marks, start);
      return next != marks->end() && next->starts_with(start);
    };
    if (std::ranges::binary_search(*marks, path)) return true;
    if (!value.is_object() && (any_starts_with(path + '.') || any_starts_with(path + "[\""))) return true;
  }
  return false;
}

// Of the object at the current path.
bool SettingReader::declares_member(std::string_view key) const {
  if (type_facts_.empty()) return false;
  return is_block() || find_fact(type_facts_, with_name(schema_path(path_.text()), key)) != nullptr;
}

bool SettingReader::is_block() const {
  const Fact* fact = find_fact(type_facts_, schema_path(path_.text()));
  return fact != nullptr && fact->role == SchemaRole::block;
}

bool SettingReader::write(const Json& value, Position position) {
  if (position.is_hidden) return false;
  if (is_empty_value(value)) {
    text_ += value.is_array() ? "[]" : value.is_object() ? "{}" : value.is_string() ? "\"\"" : "null";
    return position.is_declared || treatment_ == Attributes::all_kept;
  }
  if (!position.is_declared && treatment_ != Attributes::all_kept) return false;
  if (value.is_array()) return write_items(value, position);
  if (value.is_object()) return write_members(value, position);
  if (!keeps_scalar(value, position)) return false;
  if (value.is_string()) {
    append_json_string(text_, value.text());
  } else {
    text_ += value.text();
  }
  return true;
}

bool SettingReader::write_items(const Json& list, Position position) {
  bool has_kept = false;
  for (std::size_t index = 0; index < list.items().size(); ++index) {
    text_ += index == 0 ? '[' : ',';
    const std::size_t start = text_.size();
    if (write(list.items()[index], enter_item(list, index, position))) {
      has_kept = true;
    } else {
      text_.replace(start, std::string::npos, "null");
    }
    path_.leave();
  }
  text_ += ']';
  // Among the settings, the length alone tells that the list is not empty.
  return has_kept || treatment_ != Attributes::all_kept;
}

bool SettingReader::write_members(const Json& object, Position position) {
  text_ += '{';
  for (const JsonMember& member : object.members()) write_member(object, member, position);
  const bool has_kept = text_.back() != '{';
  text_ += '}';
  return has_kept;
}

void SettingReader::write_member(const Json& object, const JsonMember& member, Position outer) {
  const std::size_t start = text_.size();
  if (text_.back() != '{') text_ += ',';
  append_json_string(text_, member.key);
  text_ += ':';
  const Position position = enter_member(object, member, outer);
  const bool is_secret_key = !position.is_declared && treatment_ == Attributes::all_kept && secrets_.hides(member.key);
  if (is_secret_key || !write(member.value, position)) text_.resize(start);
  path_.leave();
}

bool SettingReader::keeps_scalar(const Json& value, Position position) {
  const std::string_view text = value.text();
  if (attribute_here(text) != nullptr) return treatment_ != Attributes::left_out || is_address_range(text);
  // An id that the attributes lack is a digest or a secret, and a managed object's owner is its account.
  if (path_.depth() == 1 && (position.name == "id" || position.name == "owner_id")) return false;
  return position.is_declared && secrets_.kept != Kept::identifiers && is_setting(value, position.name);
}

bool SettingReader::is_setting(const Json& value, std::string_view name) {
  if (value.kind() == Json::Kind::boolean) return true;
  const std::string_view text = value.text();
  const SettingName meaning = setting_name(name);
  // A provider that no catalogue knows may not mark its secrets either.
  const bool is_unvouched = type_facts_.empty() && !meaning.is_descriptive;
  if (meaning.is_digest || (is_unvouched && meaning.is_doubtful) || !is_one_word(text)) return false;
  if (!value.is_string()) {
    if (text.size() > kLongestPort) return !secrets_.hides(text);
    return text.size() < kShortestSecretNumber || !secrets_.holds_value(text);
  }
  if (is_address_range(text)) return !secrets_.holds_value(text);
  if (meaning.is_free_text || !is_public_word(text)) return false;
  if (meaning.is_doubtful && may_hold_secret(name, text)) return false;
  return !(is_unvouched || name == "description") || !looks_like_password(text);
}

// Whatever its name. An identifier that the attributes lack was left out for a reason.
bool SettingReader::is_public_word(std::string_view text) {
  const auto [known, is_new] = public_words_.try_emplace(text);
  if (is_new) {
    known->second = shape_of(text) == Shape::none && text.find("://") == std::string_view::npos &&
                    !secrets_.hides(text) && !may_hold_secret({}, text);
  }
  return known->second;
}

const Attribute* SettingReader::attribute_here(std::string_view text) const {
  const auto first = std::ranges::lower_bound(attributes_, text, {},
                                              [](const Attribute* one) { return std::string_view(one->value); });
  if (first == attributes_.end() || (*first)->value != text) return nullptr;
  const std::string path = path_.text();
  const auto found = std::partition_point(first, attributes_.end(),
                                          [&](const Attribute* one) { return one->value == text && one->path < path; });
  return found != attributes_.end() && (*found)->value == text && (*found)->path == path ? *found : nullptr;
}

}  // namespace tfreach::ingest
