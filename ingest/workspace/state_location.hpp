#pragma once

#include <string>
#include <string_view>

#include "ingest/language/json.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// Where a state lives, in one spelling for the `backend` block that writes it and the data source that reads it.
// It holds no credentials.
struct StateLocation {
  std::string store;      // `s3://bucket/key`: what all Terraform workspaces of one configuration share
  std::string workspace;  // the Terraform workspace; empty where the input does not say
  std::string prefix;     // of the names of `remote` workspaces, or of the keys of `s3` ones
  std::string file;       // the part of `store` that a partial configuration usually keeps: `s3:key`
  bool complete = false;  // no setting that `store` needs is missing
  bool certain = false;   // nor is one that `terraform init` may have been given
};

// `directory` is the root module's, from which the paths of the local backend start.
StateLocation locate_state(const Backend& backend, std::string_view directory);

// The backend that a `terraform_remote_state` or a `tfe_outputs` names in its values.
Backend backend_read_by(std::string_view type, const Json& values);

// Adds the scalars of a backend's configuration, with nested ones as `workspaces.name`.
void add_backend_settings(Backend& backend, const Json& value, const std::string& name = {});

// Whether it is in HCP Terraform or Terraform Enterprise.
bool is_remote(const StateLocation& location);

// The state itself: two locations that print alike are the same.
std::string to_string(const StateLocation& location);

}  // namespace tfreach::ingest
