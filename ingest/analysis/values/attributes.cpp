#include "ingest/analysis/values/attributes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/analysis/identity/words.hpp"
#include "ingest/analysis/secrets/free_text.hpp"
#include "schema/ascii.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

// The id of a file or a template is the digest of its content, which may be one secret.
bool has_digest_id(const Address& address) {
  return finds_no_object(address) || follows(Convention::digest_id, address.type);
}

bool is_hex_digest(std::string_view value) {
  return value.size() >= kHexDigitsOfMd5 && std::ranges::all_of(value, is_lower_hex);
}

}  // namespace

std::vector<Attribute> AttributeReader::read(InstanceId instance, const Json& values) {
  address_ = &workspace_.instances[instance].address;
  payloads_ = secret_payloads(address_->type, values);
  const Declaration* declaration = workspace_.declaration(workspace_.instances[instance].node);
  has_source_ = declaration != nullptr && declaration->source;
  hid_identity_ = false;
  if (is_state_reader(*address_) || is_generated_secret(*address_, values)) return {};
  const std::vector<std::string>& sensitive = workspace_.values[instance].sensitive_paths;
  sensitive_paths_ = {sensitive.begin(), sensitive.end()};
  values_ = values;
  ownership_.emplace(*address_, values);
  attributes_.clear();
  walk(values, {});
  return std::move(attributes_);
}

void AttributeReader::walk(const Json& value, Position position) {
  if (value.is_null() || (!sensitive_paths_.empty() && sensitive_paths_.contains(path_.text()))) return;
  if (!value.text().empty()) read_scalar(value, position);
  std::size_t index = 0;
  std::string_view previous;
  for (const Json& item : value.items()) {
    Position inner = position;
    inner.under_secret = is_secret_option(std::exchange(previous, item.text())) || position.under_secret;
    path_.enter(index++);
    walk(item, inner);
    path_.leave();
  }
  const bool repeats_tags = position.depth == 1 && value.is_object() && follows(Convention::merged_tags, position.name);
  const bool in_tags =
      position.in_tags || repeats_tags || (value.is_object() && follows(Convention::tags, position.name));
  for (const JsonMember& member : value.members()) {
    if (member.value.is_null() || (repeats_tags && is_marked_tag(member.key))) continue;
    if (!keeps_values_ && member.value.kind() == Json::Kind::boolean) continue;
    if (position.depth == 0 && std::ranges::count(payloads_, member.key) > 0) continue;
    const std::string_view called = name_of_member(value, member.key);
    path_.enter(member.key);
    walk(member.value,
         {member.key, called, position.depth + 1, in_tags, position.under_secret || is_secret_name(called)});
    path_.leave();
  }
}

// The provider's copy of a tag in `tags_all` or `effective_labels` has no mark.
bool AttributeReader::is_marked_tag(std::string_view key) const {
  static const std::vector<std::string_view> kMaps = names_under(Convention::own_tags);
  return !sensitive_paths_.empty() && std::ranges::any_of(kMaps, [&](std::string_view map) {
    return values_[map].find(key) != nullptr &&
           (sensitive_paths_.contains(map) || sensitive_paths_.contains(with_name(map, key)));
  });
}

void AttributeReader::read_scalar(const Json& value, Position position) {
  const std::string_view text = value.text();
  const NameMeaning name = meaning_of(position.name);
  Shape shape = value.is_string() ? shape_of(text, name.id) : Shape::none;
  if (position.under_secret && shape != Shape::arn && shape != Shape::resource_path) return;
  if (shape == Shape::uuid && name.key) return;
  if (position.name == "id" && has_digest_id(*address_)) return;
  if (shape == Shape::url && !name.address && position.name != "id") shape = Shape::none;

  const bool is_named = value.is_string() || (position.depth == 1 && position.name == "id");
  if (is_named && position.in_tags) {
    if (!may_be_digest_of_secret(position.name, text)) keep(text, shape, AttributeRole::tag);
    return;
  }
  if (name.digest && is_hex_digest(text)) return;  // also where it equals the id
  const bool in_list = std::cmp_greater(path_.depth(), position.depth);
  const AttributeRole role =
      is_named && path_.depth() > 0
          ? ownership_->role_of(text, shape, {path_.root(), position.name, position.depth, in_list})
          : AttributeRole::value;
  // `{name = "Authorization", value = UUID}`
  if (shape == Shape::uuid && position.called != position.name && is_doubtful_name(position.called)) return;
  if (role != AttributeRole::value) return keep(text, shape, role);
  if (value.is_string()) read_embedded(text);
  if (!keeps_values_ || name.digest || is_hex_digest(text)) return;
  if (!value.is_string() || !may_hold_secret(with_name(path_.text(), position.called), text)) keep(text, shape, role);
}

// Only the source tells what a digest was made from. Without it, a tag keeps one that its name says is a commit or an
// id.
bool AttributeReader::may_be_digest_of_secret(std::string_view tag, std::string_view text) const {
  if (!has_secrets_ || has_source_ || find_hex_digests(text).empty() || shape_of(text) != Shape::none) return false;
  const std::string words = " " + words_of(tag);
  return !is_listed(words, "git") && !is_listed(words, "commit") && !is_listed(words, "revision") &&
         !is_listed(words, "id");
}

void AttributeReader::read_embedded(std::string_view text) {
  std::vector<std::string_view> found = embedded_identifiers(text);
  if (found.empty()) return;
  // What looks like an identifier may be part of a secret, which only the whole text shows.
  const std::string masked = secrets_.copied_outputs.mask(secrets_.mask(text));
  if (masked != text) found = embedded_identifiers(masked);
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  for (const std::string_view identifier : found) {
    if (identifier.find(kMask) == std::string_view::npos && identifier != values_["arn"].text()) {
      keep(identifier, shape_of(identifier), AttributeRole::held);
    }
  }
}

void AttributeReader::keep(std::string_view value, Shape shape, AttributeRole role) {
  if (secrets_.is_secret(value) || secrets_.copied_outputs.occur_in(value, role)) {
    hid_identity_ = hid_identity_ || (role == AttributeRole::own && is_unique(shape));
    return;
  }
  attributes_.push_back({path_.text(), std::string(value), role});
}

StoredValues choose_stored_values(const Workspace& workspace, const Secrets& secrets) {
  StoredValues stored;
  AttributeReader reader(workspace, secrets);
  std::size_t hidden = 0;
  for (InstanceId id{}; id < workspace.values.size(); ++id) {
    const InstanceValues& values = workspace.values[id];
    std::string& cloud_id = stored.cloud_ids.emplace_back();
    for (const Attribute& attribute : stored.attributes.emplace_back(reader.read(id, values.known()))) {
      if (attribute.path == "id" && attribute.value == values.before["id"].text()) cloud_id = attribute.value;
    }
    hidden += reader.hid_identity() ? 1 : 0;
    const Action action = workspace.instances[id].action();
    const bool changes = action == Action::update || action == Action::replace;
    stored.planned.push_back(changes ? reader.read(id, values.after) : std::vector<Attribute>());
  }
  if (hidden > 0) {
    stored.warnings.push_back(
        {"sensitive-id", fmt::format("an identifier of {} of its instances is not stored, because it holds a "
                                     "secret or a value that is marked sensitive: `find` and pasted copies miss it",
                                     hidden)});
  }
  return stored;
}

}  // namespace tfreach::ingest
