#include "ingest/analysis/identity/ownership.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ingest/analysis/identity/attribute_names.hpp"
#include "ingest/analysis/identity/words.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kLongestName = 1024;

bool is_own_name(std::string_view name, std::string_view type) {
  return follows(Convention::identity, name, type) || follows(Convention::own, name, type);
}

// `queue` for `queue_url`.
std::string_view stem_of(std::string_view name) {
  const std::size_t last = name.rfind('_');
  const bool has_suffix =
      last != std::string_view::npos && is_listed(" id arn name url identifier ", name.substr(last + 1));
  return has_suffix ? name.substr(0, last) : name;
}

// As `function_name` is named after `aws_lambda_function`.
bool is_named_after(std::string_view type, std::string_view name) {
  const std::string_view stem = stem_of(name);
  return type.size() > stem.size() && type.ends_with(stem) && type[type.size() - stem.size() - 1] == '_';
}

// An `aws_s3_bucket_policy` has the id of its bucket. The sign is an argument with the same value, `bucket`, whose name
// stands in the middle of the type's.
bool borrows_id(std::string_view type, const Json& values) {
  const std::string_view id = values["id"].text();
  if (id.empty()) return false;
  // An ARN that says neither `policy` nor `Policy` is that of what the policy is attached to.
  if (type.ends_with("_policy") && values["arn"].text() == id && id.find("olic") == std::string_view::npos) return true;
  const auto members = values.members();
  return std::any_of(members.begin(), members.end(), [&](const JsonMember& member) {
    return member.value.text() == id && !is_own_name(member.key, type) && !is_named_after(type, member.key) &&
           type.find(fmt::format("_{}_", stem_of(member.key))) != std::string_view::npos;
  });
}

}  // namespace

Ownership::Ownership(const Address& address, const Json& values)
    : address_(&address), id_(values["id"].text()), borrows_id_(borrows_id(address.type, values)) {}

AttributeRole Ownership::role_of(std::string_view value, Shape shape, const Position& position) const {
  if (value.size() > kLongestName || value.find('\n') != std::string_view::npos) return AttributeRole::value;
  if (describes_object(value, shape, position)) {
    // A data source describes an object that another manages.
    const bool is_own = address_->kind == NodeKind::resource && !(borrows_id_ && value == id_);
    return is_own ? AttributeRole::own : AttributeRole::held;
  }
  const bool is_reference = position.depth == 1 && meaning_of(position.name).reference && value != "default";
  return shape != Shape::none || is_reference ? AttributeRole::held : AttributeRole::value;
}

bool Ownership::describes_object(std::string_view value, Shape shape, const Position& position) const {
  const std::string_view type = address_->type;
  const std::string_view name = position.name;
  if (position.depth == 2) return follows(Convention::own, fmt::format("{}.{}", position.root, name), type);
  if (position.depth != 1 || position.in_list) return false;
  if (name == "resource_id") return value == id_;  // otherwise it is what the object is attached to
  if (is_own_name(name, type) || value == id_) return true;
  const NameMeaning meaning = meaning_of(name);
  if (meaning.address) return shape != Shape::none && !is_unique(shape) && !name.starts_with("destination");
  // A network's default route table and security group come and go with it.
  if (shape == Shape::prefixed_id && name.starts_with("default_") && !value.starts_with("vpc-")) {
    return type.find("_default_") == std::string_view::npos;
  }
  // `bucket` of a bucket and `function_name` of a function; but a rule's `security_group_id` is another's.
  return shape == Shape::none && meaning.reference && is_named_after(type, name);
}

}  // namespace tfreach::ingest
