#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ingest/workspace/workspace.hpp"
#include "schema/certainty.hpp"
#include "schema/provider_facts.hpp"

namespace tfreach::ingest::validation {

// What the catalogues say of a resource type's schema. They have every top-level attribute, and some nested ones.
struct ResourceSchema {
  std::vector<const std::vector<Fact>*> versions;  // each that the workspace may use; none if nothing is known
  // A minor release adds arguments and makes some optional. So there is a doubt unless the workspace is held to
  // releases that are no newer than the catalogue's.
  std::optional<Doubt> doubt;
  bool is_unknown_type = false;  // the provider has a catalogue, without this type

  // Each is true only if it holds in all the versions.
  bool lacks(std::string_view attribute) const;
  bool has_role(std::string_view path, SchemaRole role) const;
};

class ResourceSchemas {
 public:
  ResourceSchemas(const Workspace& workspace, const ProviderFacts& facts, std::string terraform_version)
      : workspace_(workspace), facts_(facts), terraform_version_(std::move(terraform_version)) {}

  const ResourceSchema& of(const Declaration& block);

 private:
  ResourceSchema look_up(const std::string& provider_name, const std::string& type) const;

  const Workspace& workspace_;
  const ProviderFacts& facts_;
  std::string terraform_version_;
  std::map<std::pair<std::string, std::string>, ResourceSchema> known_;  // by provider and type
};

}  // namespace tfreach::ingest::validation
