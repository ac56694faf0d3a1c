#include "ingest/analysis/secrets/unmarked_secrets.hpp"

#include <unordered_map>

#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/analysis/identity/words.hpp"
#include "ingest/analysis/secrets/secrets.hpp"

namespace tfreach::ingest {
namespace {

// Under a secret name, a shorter value is mostly a setting: `enabled`, `none`.
constexpr std::size_t kShortestNamedSecret = 8;
// A shorter random string is a suffix that makes names unique, and hiding it would hide them.
constexpr std::size_t kShortestRandomSecret = 12;
constexpr std::size_t kShortestRandomHexSecret = 32;

constexpr std::string_view kNamingWords =
    " id ids name names env environment stage region location zone zones azs prefix suffix project account "
    "subscription domain namespace bucket cluster group team ";

bool is_long_random_value(const Address& address, const Json& values) {
  if (is_secret_name(address.name)) return true;
  return address.type == "random_string" ? values["result"].text().size() >= kShortestRandomSecret
                                         : values["hex"].text().size() >= kShortestRandomHexSecret;
}

class NamedSecrets {
 public:
  explicit NamedSecrets(SecretValues& secrets) : secrets_(secrets) {}

  void search(std::string_view name, const Json& value) {
    if (value.text().size() >= kShortestNamedSecret && value.is_string() && is_secret(name)) add(value.text());
    for (const Json& item : value.items()) search(name, item);
    for (const JsonMember& member : value.members()) {
      // An environment variable is often a pair: `{name = "DB_PASSWORD", value = ...}`.
      const bool is_pair = member.key == "value" && value["name"].is_string();
      search(is_pair ? value["name"].text() : member.key, member.value);
    }
  }

 private:
  bool is_secret(std::string_view name) {
    const auto [known, is_new] = names_.try_emplace(name);
    if (is_new) known->second = is_secret_name(name);
    return known->second;
  }

  // An ARN or a path under such a name says where the secret is kept.
  void add(std::string_view value) {
    const Shape shape = shape_of(value);
    if (shape != Shape::arn && shape != Shape::resource_path && shape != Shape::prefixed_id) secrets_.add(value);
  }

  SecretValues& secrets_;
  std::unordered_map<std::string_view, bool> names_;
};

void add_generated(SecretValues& secrets, const Address& address, const Json& values) {
  if (!is_generated_secret(address, values)) return;
  if (address.type == "random_string" && !is_long_random_value(address, values)) return;
  for (const JsonMember& member : values.members()) {
    const std::string_view text = member.value.text();
    const bool is_result = member.key == "result" || text.size() >= kShortestNamedSecret;
    if (is_result && follows(Convention::generated_value, member.key, address.type) &&
        shape_of(text) != Shape::resource_path) {
      secrets.add(text);
    }
  }
}

}  // namespace

bool is_generated_secret(const Address& address, const Json& values) {
  const std::string_view type = address.type;
  if (type == "random_id" || type == "random_uuid") return is_long_random_value(address, values);
  return address.kind == NodeKind::resource && follows(Convention::generated_secret, type);
}

void add_unmarked_secrets(const Workspace& workspace, SecretValues& secrets) {
  NamedSecrets named(secrets);
  for (InstanceId i{}; i < workspace.values.size(); ++i) {
    const RecordedInstance& instance = workspace.instances[i];
    const InstanceValues& values = workspace.values[i];
    named.search({}, values.before);
    add_generated(secrets, instance.address, values.before);
    if (values.after == values.before) continue;
    named.search({}, values.after);
    add_generated(secrets, instance.address, values.after);
  }
  for (const auto& [name, value] : workspace.variables) named.search(name, value);
  for (const auto& [name, output] : workspace.outputs) named.search(name, output.value);
}

CopiedOutputs::CopiedOutputs(const Workspace& workspace) {
  for (InstanceId i{}; i < workspace.values.size(); ++i) {
    const Address& address = workspace.instances[i].address;
    if (!is_state_reader(address)) continue;
    any_ = true;
    const Json& values = workspace.values[i].known();
    // Before Terraform 0.12 the outputs are attributes of the reader itself.
    for (const JsonMember& member : values.members()) {
      if (!is_listed(" id backend config workspace environment organization ", member.key)) {
        add(member.value, member.key);
      }
    }
  }
}

void CopiedOutputs::add(const Json& value, std::string_view name) {
  const std::string words = words_of(name);
  const bool is_naming = is_listed(kNamingWords, last_word(words));
  // All of `bucket_names` are names, but the members of `cluster` or `env` can be anything.
  const bool names_members = is_listed(" ids names zones azs ", last_word(words));
  for (const Json& item : value.items()) add(item, name);
  for (const JsonMember& member : value.members()) add(member.value, names_members ? name : member.key);
  const Shape shape = shape_of(value.text(), is_naming);
  // A URL's path can be the secret, as a webhook's is.
  if (value.text().empty() || (shape != Shape::none && shape != Shape::url)) return;
  all_.add(value.text());
  if (!is_naming) unnamed_.add(value.text());
}

bool CopiedOutputs::occur_in(std::string_view value, AttributeRole role) const {
  return any_ && (role == AttributeRole::value ? all_ : unnamed_).holds_value(value);
}

}  // namespace tfreach::ingest
