#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "ingest/analysis/flow/roles.hpp"
#include "ingest/language/value.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Which attributes each instance's configuration sets, since a replacement keeps those and renews the others.
class ConfiguredPaths {
 public:
  ConfiguredPaths(const Workspace& workspace, const ProviderFacts& facts) : workspace_(workspace), facts_(facts) {}

  // Paths are schema paths. Whatever is not noted was left to the provider.
  void note_argument(InstanceId instance, std::string path, SetBy set_by);
  // An argument that calls `timestamp` or the like is new after a replacement, even where its changes are ignored.
  void note_impure(InstanceId instance, const std::string& path, const Value& value);
  void note_block(InstanceId instance, std::string path);

  // Whether the provider may choose the value where the configuration gives null.
  bool may_be_computed(InstanceId instance, std::string_view path) const;

  SetBy of(InstanceId instance, const std::string& attribute) const;

 private:
  struct Noted {
    std::string path;
    SetBy set_by = SetBy::configured;
    bool block = false;
  };

  bool is_generated(InstanceId instance, Json value) const;

  const Workspace& workspace_;
  const ProviderFacts& facts_;
  std::unordered_map<InstanceId, std::vector<Noted>> noted_;
};

// The value at a path of an instance, as the state has it or else as planned.
Json attribute_value(const InstanceValues& values, std::string_view path);
Json part_at(Json value, const AttributePath& path);

}  // namespace tfreach::ingest
