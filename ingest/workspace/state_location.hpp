#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "ingest/language/json.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// Where a state lives, in one spelling for the `backend` block that writes it and the data source that reads it.
// It holds no credentials.
struct StateLocation {
  std::string store;           // `s3://bucket/key`: what all Terraform workspaces of one configuration share
  std::string workspace;       // the Terraform workspace; empty where the input does not say
  std::string prefix;          // of the names of `remote` workspaces, or of the keys of `s3` ones
  std::string file;            // the part of `store` that a partial configuration usually keeps: `s3:key`
  bool complete = false;       // no setting that `store` needs is missing
  bool certain = false;        // nor is one that has a default, but may have been given to `terraform init`
  std::size_t bucket_end = 0;  // where in `store` the path within the bucket starts
  std::size_t folder_at = 0;   // where a Terraform workspace's folder goes in `store`; 0 if the backend makes none
  std::string former_store;    // how release 1.0.0 spelt `store`, for the backends whose defaults it left out
};

// Stands for a setting that is not known, or for a part of one: `?/network.tfstate`.
inline constexpr const char* kUnknownSetting = "?";

// Whether a setting or a location has such a part.
bool is_unknown(std::string_view text);

// `directory` is the root module's, from which the paths of the local backend start.
StateLocation locate_state(const Backend& backend, std::string_view directory);

// The path that the state has in a copy of its bucket or container: `env:/prod/net.tfstate`. In HCP Terraform it is
// `NAME/terraform.tfstate`. Empty where the settings do not say, and for a backend without such paths, as `local` is.
// An empty `cli_workspace` is the one in the settings, or else `default`.
std::string state_in_bucket(const Backend& backend, std::string_view cli_workspace);

// The backend that a `terraform_remote_state` or a `tfe_outputs` names in its values.
Backend backend_read_by(std::string_view type, const Json& values);

// The same, from the settings of a `terraform_remote_state` as they are written.
Backend as_read(Backend backend);

// Adds the scalars of a backend's configuration, with nested ones as `workspaces.name`.
void add_backend_settings(Backend& backend, const Json& value, const std::string& name = {});

// Whether it is in HCP Terraform or Terraform Enterprise.
bool is_remote(const StateLocation& location);

// What a CLI workspace is called in such a location: it gets the prefix, unless it has that already.
std::string remote_name(const StateLocation& location, std::string_view cli_workspace);

// What the store keeps as the backend of a workspace. Empty unless the location is certain.
std::string stored_backend(const StateLocation& location);

// Names one state, with its Terraform workspace. Two locations that print alike are the same state.
std::string to_string(const StateLocation& location);
using tfreach::to_string;  // which that would otherwise hide

}  // namespace tfreach::ingest
