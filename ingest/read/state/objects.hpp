#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ingest/read/document/json_cursor.hpp"
#include "ingest/workspace/terraform_version.hpp"
#include "ingest/workspace/workspace.hpp"

// What every form of state is read into before it joins the workspace. Keys come in any order and the last duplicate
// wins, so nothing is final until its document ends.
namespace tfreach::ingest {

// The fields that name an instance, in a state or among a plan's changes.
struct AddressFields {
  std::string_view address;
  std::string_view module;
  std::string_view mode;
  std::string_view type;
  std::string_view name;
  InstanceKey key;

  // False if the member is none of them.
  bool read(std::string_view field, JsonCursor& value);
  // The state of Terraform 0.12 leaves module and key out of `address`, and a raw state has no `address`.
  Address resolve(const JsonCursor& entry) const;
};

std::optional<std::int64_t> to_integer(std::string_view text);  // nothing unless all of the text is one
InstanceKey read_instance_key(JsonCursor& value);
ModulePath resolve_module(std::string_view text, const JsonCursor& entry);

// The source address in `provider["host/namespace/type"].alias`, or the type in the older `provider.type.alias`.
std::string provider_source(std::string_view text);

// The dependency lists of a state repeat a few addresses many times, so each is parsed and held once.
class DependencyTable {
 public:
  std::vector<std::uint32_t> read_list(JsonCursor& list);
  std::uint32_t add(std::string_view text);
  // Nothing for what is neither a resource nor a module call.
  const std::optional<Address>& at(std::uint32_t index) const { return addresses_[index]; }

 private:
  std::unordered_map<std::string, std::uint32_t> indexes_;
  std::vector<std::optional<Address>> addresses_;
  std::string key_;
};

struct StateObject {
  Address address;
  std::string deposed;
  std::string provider;
  Json values;
  Json types;  // of the attributes that can hold any
  std::vector<AttributePath> sensitive;
  std::vector<std::uint32_t> dependencies;  // in State::dependencies
  bool relative_dependencies = false;       // to its module, as before Terraform 0.12.14
  bool tainted = false;
  bool create_before_destroy = false;
  std::string provider_configuration;  // only a raw state has it
};

struct State {
  std::string terraform_version;
  std::vector<StateObject> objects;
  DependencyTable dependencies;
  Json outputs;  // name -> {value, sensitive}
  std::vector<CheckResult> checks;
};

// Adds what the workspace lacks: a plan, which is read first, knows better than a state beside it.
void add_state(State state, Origin origin, Workspace& workspace);
void add_outputs(const Json& outputs, Workspace& workspace);

}  // namespace tfreach::ingest
