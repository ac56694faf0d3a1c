#include "ingest/analysis/secrets/unmarked_secrets.hpp"

#include <vector>

#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/analysis/identity/words.hpp"
#include "ingest/analysis/secrets/secret_names.hpp"

namespace tfreach::ingest {
namespace {

// Under a secret name, a shorter value is mostly a setting: `enabled`, `none`.
constexpr std::size_t kShortestNamedSecret = 8;
constexpr std::size_t kLongestConnectionString = 1024;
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

class UnmarkedSecrets {
 public:
  explicit UnmarkedSecrets(ValueJudge& judge) : judge_(judge) {}

  void search_object(const Address& address, const Json& values) {
    search({}, values);
    add_generated(address, values);
    for (const std::string_view attribute : secret_payloads(address.type, values))
      judge_.add_suspect(attribute, values[attribute], Suspicion::in_secret_store);
  }

  void search(std::string_view name, const Json& value) {
    if (value.text().size() >= kShortestNamedSecret && value.is_string()) search_text(name, value.text());
    for (const Json& item : value.items()) search(name, item);
    for (const JsonMember& member : value.members()) {
      const std::string_view called = name_of_member(value, member.key);
      const bool is_manifest_data = called == "Secret" && called != member.key;
      if (is_manifest_data) judge_.add_suspect(member.key, member.value, Suspicion::in_secret_store);
      search(called, member.value);
    }
  }

 private:
  void search_text(std::string_view name, std::string_view text) {
    if (is_secret_name(name)) {
      if (!points_at_secret(text) && shape_of(text) != Shape::prefixed_id) judge_.add_secret(text);
    } else if (may_be_connection_string(text)) {
      judge_.add_credentials_in(text);
    }
  }

  // Searching every document for credentials would cost more than all else here.
  static bool may_be_connection_string(std::string_view text) {
    constexpr std::size_t kNowhere = std::string_view::npos;
    return text.size() <= kLongestConnectionString && !text.starts_with('{') &&
           (text.find('@') != kNowhere || text.find('=') != kNowhere || text.starts_with("https://"));
  }

  void add_generated(const Address& address, const Json& values) {
    if (!is_generated_secret(address, values)) return;
    if (address.type == "random_string" && !is_long_random_value(address, values)) return;
    for (const JsonMember& member : values.members()) {
      const std::string_view text = member.value.text();
      const bool is_result = member.key == "result" || text.size() >= kShortestNamedSecret;
      if (is_result && follows(Convention::generated_value, member.key, address.type) &&
          shape_of(text) != Shape::resource_path) {
        judge_.add_secret(text);
      }
    }
  }

  ValueJudge& judge_;
};

}  // namespace

bool is_generated_secret(const Address& address, const Json& values) {
  const std::string_view type = address.type;
  if (type == "random_id" || type == "random_uuid") return is_long_random_value(address, values);
  return address.kind == NodeKind::resource && follows(Convention::generated_secret, type);
}

bool is_secret_payload(std::string_view resource_type, std::string_view attribute, std::string_view kind) {
  return follows(Convention::secret_payload, attribute, resource_type) &&
         !follows(Convention::clear_kind, kind, resource_type);
}

std::vector<std::string_view> secret_payloads(std::string_view resource_type, const Json& values) {
  if (follows(Convention::clear_kind, values["type"].text(), resource_type)) return {};
  return names_under(Convention::secret_payload, resource_type);
}

void add_unmarked_secrets(const Workspace& workspace, ValueJudge& judge) {
  UnmarkedSecrets unmarked(judge);
  for (InstanceId i{}; i < workspace.values.size(); ++i) {
    const Address& address = workspace.instances[i].address;
    const InstanceValues& values = workspace.values[i];
    unmarked.search_object(address, values.before);
    if (values.after != values.before) unmarked.search_object(address, values.after);
    if (!values.before_refresh.is_null()) unmarked.search_object(address, values.before_refresh);
  }
  for (const auto& [name, value] : workspace.variables) unmarked.search(name, value);
  for (const auto& [name, output] : workspace.outputs) unmarked.search(name, output.value);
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
  if (value.text().empty() || is_address_range(value.text()) || (shape != Shape::none && shape != Shape::url)) return;
  all_.add_spellings(value.text());
  if (!is_naming) unnamed_.add_spellings(value.text());
}

bool CopiedOutputs::occur_in(std::string_view value, AttributeRole role) const {
  return any_ && (role == AttributeRole::value ? all_ : unnamed_).holds_value(value);
}

}  // namespace tfreach::ingest
