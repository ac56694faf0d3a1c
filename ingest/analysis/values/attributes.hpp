#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "ingest/analysis/identity/attribute_names.hpp"
#include "ingest/analysis/identity/ownership.hpp"
#include "ingest/analysis/secrets/secrets.hpp"
#include "ingest/analysis/values/path_stack.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// What may be stored of the instances' values.
struct StoredValues {
  ById<InstanceId, std::vector<Attribute>> attributes;
  ById<InstanceId, std::vector<Attribute>> planned;  // after an update or a replacement
  ById<InstanceId, std::string> cloud_ids;           // empty for an object that does not exist yet
  std::vector<Warning> warnings;
};

StoredValues choose_stored_values(const Workspace& workspace, const Secrets& secrets);

// Picks what may be stored from an instance's values, and says of each identifier whose it is.
class AttributeReader {
 public:
  AttributeReader(const Workspace& workspace, const Secrets& secrets)
      : AttributeReader(workspace, secrets, secrets.kept) {}
  AttributeReader(const Workspace& workspace, const Secrets& secrets, Kept kept)
      : workspace_(workspace), secrets_(secrets), keeps_values_(kept == Kept::values) {}

  std::vector<Attribute> read(InstanceId instance, const Json& values);

  // Whether the last instance's own identifier was left out because it holds a secret.
  bool hid_identity() const { return hid_identity_; }

 private:
  // Where a value stands.
  struct Position {
    std::string_view name;    // the last on its path
    std::string_view called;  // the same, or the name that its object gives it
    int depth = 0;            // the number of names on its path
    bool in_tags = false;
    bool under_secret = false;
  };

  void walk(const Json& value, Position position);
  bool is_marked_tag(std::string_view key) const;
  void read_scalar(const Json& value, Position position);
  bool may_be_digest_of_secret(std::string_view tag, std::string_view text) const;
  void read_embedded(std::string_view text);
  void keep(std::string_view value, Shape shape, AttributeRole role);

  const Workspace& workspace_;
  const Secrets& secrets_;
  bool keeps_values_;
  bool has_secrets_ = secrets_.exist();

  // Of the instance being read.
  const Address* address_ = nullptr;
  bool has_source_ = false;
  std::vector<std::string_view> payloads_;  // what it holds as an object of a secret store
  Json values_;
  std::unordered_set<std::string_view> sensitive_paths_;
  std::optional<Ownership> ownership_;
  bool hid_identity_ = false;
  PathStack path_;
  std::vector<Attribute> attributes_;
};

}  // namespace tfreach::ingest
