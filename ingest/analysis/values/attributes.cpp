#include "ingest/analysis/values/attributes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ingest/analysis/identity/name_memo.hpp"
#include "ingest/analysis/identity/resource_types.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kLongestName = 1024;

constexpr std::string_view kOwnNames = " id arn name self_link uid unique_id identifier resource_id email ";
constexpr std::string_view kReferenceWords =
    " id ids arn arns name names identifier bucket role roles cluster network ";
// Names that end like a reference and hold a setting, or a value that every object of an account has.
constexpr std::string_view kSettingNames =
    " owner_id account_id availability_zone_id device_name ca_cert_identifier display_name common_name sku_name "
    "tier_name policy_name db_name database_name user_name tenant_id subscription_id ";
constexpr std::string_view kAddressWords = " ip address endpoint url uri fqdn hostname dns ";
constexpr std::string_view kDigestWords = " etag md sha hash checksum fingerprint digest crc ";

bool is_identifier_list(std::string_view name) { return name.ends_with("ids") || name.ends_with("id"); }

// The id of a file or a template is the digest of its content, which may be one secret.
bool has_digest_id(const Address& address) {
  return finds_no_object(address) || address.type == "local_file" || address.type == "local_sensitive_file";
}

bool is_hex_digest(std::string_view value) {
  return value.size() >= 32 && value.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

// `queue` for `queue_url`.
std::string_view stem_of(std::string_view name) {
  const std::size_t last = name.rfind('_');
  const bool has_suffix =
      last != std::string_view::npos && is_listed(" id arn name url identifier ", name.substr(last + 1));
  return has_suffix ? name.substr(0, last) : name;
}

bool names_type(std::string_view type, std::string_view name) {
  const std::string_view stem = stem_of(name);
  return type.size() > stem.size() && type.ends_with(stem) && type[type.size() - stem.size() - 1] == '_';
}

// What an attribute's name says of its value.
struct NameTraits {
  bool secret;
  bool id;         // `id`, `zone_id`
  bool reference;  // `role`, `subnet_group_name`: another object, by a name of no particular shape
  bool address;    // `endpoint`, `public_ip`
  bool digest;     // `etag`, `content_md5`
  bool key;        // may be an API key that has the shape of a UUID
};

NameTraits judge_name(std::string_view name) {
  const std::string words = words_of(name);
  const std::string_view last = last_word(words);
  return {.secret = is_secret_name(name),
          .id = is_identifier_list(name),
          .reference = is_listed(kReferenceWords, last) && !is_listed(kSettingNames, name),
          .address = is_listed(kAddressWords, last) || name.ends_with("dns_name") || name.ends_with("domain_name"),
          .digest = is_listed(kDigestWords, last) || name.starts_with("user_data"),
          .key = last == "key" || last == "auth"};
}

NameTraits name_traits(std::string_view name) {
  thread_local NameMemo memo(judge_name);
  return memo(name);
}

}  // namespace

Shape shape_of(const Attribute& attribute) {
  std::string_view path = attribute.path;
  if (path.ends_with(']')) path = path.substr(0, path.rfind('['));
  return shape_of(attribute.value, is_identifier_list(path));
}

std::vector<Attribute> AttributeReader::read(InstanceId instance, const Json& values) {
  address_ = &workspace_.instances[instance].address;
  hid_identity_ = false;
  if (is_state_reader(*address_) || is_generated_secret(*address_, values)) return {};
  const std::vector<std::string>& sensitive = workspace_.values[instance].sensitive_paths;
  sensitive_paths_ = {sensitive.begin(), sensitive.end()};
  values_ = values;
  borrows_id_ = borrows_id();
  attributes_.clear();
  walk(values, {});
  return std::move(attributes_);
}

// A bucket's policy has the bucket's id, and a subnet's association may have the subnet's.
bool AttributeReader::borrows_id() const {
  const std::string_view id = values_["id"].text();
  const std::string_view type = address_->type;
  if (id.empty()) return false;
  // An ARN that says neither `policy` nor `Policy` is that of what the policy is attached to.
  if (type.ends_with("_policy") && values_["arn"].text() == id && id.find("olic") == std::string_view::npos)
    return true;
  const auto members = values_.members();
  return std::any_of(members.begin(), members.end(), [&](const JsonMember& member) {
    return member.value.text() == id && !is_listed(kOwnNames, member.key) && !names_type(type, member.key) &&
           type.find(fmt::format("_{}_", stem_of(member.key))) != std::string_view::npos;
  });
}

void AttributeReader::walk(const Json& value, Position position) {
  if (value.is_null() || (!sensitive_paths_.empty() && sensitive_paths_.contains(current_path()))) return;
  if (!value.text().empty()) read_scalar(value, position);
  std::int64_t index = 0;
  for (const Json& item : value.items()) {
    steps_.emplace_back(std::string_view(), index++);
    walk(item, position);
    steps_.pop_back();
  }
  // `tags_all` repeats `tags`, and adds the provider's default ones.
  const Json tags = position.depth == 1 && position.name == "tags_all" ? values_["tags"] : Json();
  const bool in_tags = position.in_tags || (value.is_object() && is_tag_map(position.name));
  for (const JsonMember& member : value.members()) {
    if (member.value.is_null() || tags.find(member.key) != nullptr) continue;
    if (!workspace_.keep_values && member.value.kind() == Json::Kind::boolean) continue;
    const bool is_pair =
        member.key == "value" && (is_secret_name(value["name"].text()) || is_secret_name(value["key"].text()));
    steps_.emplace_back(member.key, -1);
    walk(member.value,
         {member.key, position.depth + 1, in_tags, position.under_secret || is_pair || name_traits(member.key).secret});
    steps_.pop_back();
  }
}

void AttributeReader::read_scalar(const Json& value, Position position) {
  const std::string_view text = value.text();
  const NameTraits name = name_traits(position.name);
  Shape shape = value.is_string() ? shape_of(text, name.id) : Shape::none;
  if (position.under_secret && shape != Shape::arn && shape != Shape::resource_path) return;
  if (shape == Shape::uuid && name.key) return;
  if (position.name == "id" && has_digest_id(*address_)) return;
  if (shape == Shape::url && !name.address && position.name != "id") shape = Shape::none;

  const bool is_named = value.is_string() || (position.depth == 1 && position.name == "id");
  const AttributeRole role = is_named ? role_of(text, shape, position) : AttributeRole::value;
  if (role != AttributeRole::value) return keep(text, shape, role);
  if (value.is_string() && text.size() >= kShortestSearchedText) read_embedded(text);
  if (workspace_.keep_values && !name.digest && !is_hex_digest(text)) keep(text, shape, role);
}

void AttributeReader::read_embedded(std::string_view text) {
  std::vector<std::string_view> found = embedded_identifiers(text);
  if (found.empty()) return;
  // What looks like an identifier may be part of a secret, which only the whole text shows.
  const std::string masked = copied_.mask(workspace_.secrets.mask(text));
  if (masked != text) found = embedded_identifiers(masked);
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  for (const std::string_view identifier : found) {
    if (identifier.find(kMask) == std::string_view::npos && identifier != values_["arn"].text()) {
      keep(identifier, shape_of(identifier), AttributeRole::held);
    }
  }
}

AttributeRole AttributeReader::role_of(std::string_view value, Shape shape, Position position) {
  if (position.in_tags) return AttributeRole::tag;
  if (value.size() > kLongestName || value.find('\n') != std::string_view::npos) return AttributeRole::value;
  if (is_own(value, shape, position)) {
    const bool is_borrowed = borrows_id_ && value == values_["id"].text();
    return address_->kind == NodeKind::resource && !is_borrowed ? AttributeRole::own : AttributeRole::held;
  }
  const bool is_reference = position.depth == 1 && name_traits(position.name).reference && value != "default";
  return shape != Shape::none || is_reference ? AttributeRole::held : AttributeRole::value;
}

bool AttributeReader::is_own(std::string_view value, Shape shape, Position position) {
  const std::string_view name = position.name;
  if (position.depth == 2) {
    const std::string_view block = steps_.front().first;
    return (block == "metadata" && (name == "name" || name == "uid")) ||
           (block == "identity" && name == "principal_id") || (block == "root_block_device" && name == "volume_id") ||
           (block == "network_interface" && name == "network_ip");
  }
  if (steps_.size() != 1) return false;
  const bool is_id = value == values_["id"].text();
  if (name == "resource_id") return is_id;
  if (is_listed(kOwnNames, name) || is_id) return true;
  if (name_traits(name).address) return shape != Shape::none && !is_unique(shape) && !name.starts_with("destination");
  // A network's default route table and security group come and go with it.
  if (shape == Shape::prefixed_id && name.starts_with("default_") && !value.starts_with("vpc-")) {
    return address_->type.find("_default_") == std::string::npos;
  }
  // `bucket` of a bucket and `function_name` of a function; but a rule's `security_group_id` is another's.
  return shape == Shape::none && name_traits(name).reference && names_type(address_->type, name);
}

std::string AttributeReader::current_path() const {
  std::string path;
  for (const auto& [name, index] : steps_) path = index < 0 ? with_name(path, name) : with_index(path, index);
  return path;
}

void AttributeReader::keep(std::string_view value, Shape shape, AttributeRole role) {
  if (workspace_.secrets.is_secret(value) || copied_.occur_in(value, role)) {
    hid_identity_ = hid_identity_ || (role == AttributeRole::own && is_unique(shape));
    return;
  }
  attributes_.push_back({current_path(), std::string(value), role});
}

StoredValues choose_stored_values(const Workspace& workspace) {
  StoredValues stored;
  AttributeReader reader(workspace);
  std::size_t hidden = 0;
  for (InstanceId id{}; id < workspace.values.size(); ++id) {
    const InstanceValues& values = workspace.values[id];
    std::string& cloud_id = stored.cloud_ids.emplace_back();
    for (const Attribute& attribute : stored.attributes.emplace_back(reader.read(id, values.known()))) {
      if (attribute.path == "id" && attribute.value == values.before["id"].text()) cloud_id = attribute.value;
    }
    hidden += reader.hid_identity() ? 1 : 0;
  }
  if (hidden > 0) {
    stored.warnings.push_back(
        {"sensitive-id", fmt::format("an identifier of {} of its instances is not stored, because it holds a "
                                     "value that is marked sensitive: `find` and pasted copies miss it",
                                     hidden)});
  }
  return stored;
}

}  // namespace tfreach::ingest
