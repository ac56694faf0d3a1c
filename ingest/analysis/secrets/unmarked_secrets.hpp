#pragma once

#include <string_view>

#include "ingest/analysis/secrets/secret_values.hpp"
#include "ingest/analysis/secrets/value_judge.hpp"
#include "ingest/workspace/workspace.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {

// Adds what no marker covers: values under secret names, generated passwords and keys, and the payloads of secret
// stores, which old states leave unmarked.
void add_unmarked_secrets(const Workspace& workspace, ValueJudge& judge);

// Whether this attribute is what an object of a secret store holds. `kind` is the object's own `type` attribute.
bool is_secret_payload(std::string_view resource_type, std::string_view attribute, std::string_view kind);

// All such attributes of an object with these values.
std::vector<std::string_view> secret_payloads(std::string_view resource_type, const Json& values);

// Whether the object's id and attributes are a generated secret, so that none of them is stored.
bool is_generated_secret(const Address& address, const Json& values);

// What a workspace read from other states. The reader's copy of a sensitive output has no marker, so any of these that
// is no identifier may be a secret. They are kept apart from the secrets, which would mask instance keys.
class CopiedOutputs {
 public:
  explicit CopiedOutputs(const Workspace& workspace);

  bool occur_in(std::string_view value, AttributeRole role) const;
  std::string mask(std::string_view text) const { return any_ ? all_.mask(text) : std::string(text); }

 private:
  void add(const Json& value, std::string_view name);

  bool any_ = false;
  SecretValues all_;
  SecretValues unnamed_;  // without outputs such as `environment` and `cluster_name`, which names and tags rightly hold
};

}  // namespace tfreach::ingest
