#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ingest/workspace/state_location.hpp"

// The keys by which a reader finds a state from its location. They are digests, so that they have one size.
//
// Without a plan or a state, either side may know only a part of the location. Each then lists the *patterns* that it
// fits, with a `?` for one part, and a guess is a join of two. The writer of s3://states/prod/net.tfstate fits
//
//   s3://?/prod/net.tfstate                a reader whose bucket is an unset variable
//   s3://states/?/net.tfstate              one whose key is "${var.env}/net.tfstate"
//   s3://states/env:/?/prod/net.tfstate    one whose `workspace` is not known
//
// A key also says whose part is the unknown one, so that two known and different parts never meet.
namespace tfreach::ingest {

std::string state_digest(std::string_view kind, std::string_view scope, std::string_view text);

std::string key_of(const StateLocation& location);

// `directory` is as for locate_state. `cli_workspaces` are those that the writer may be in.
std::vector<std::string> patterns_of_writer(const Backend& backend, std::string_view directory,
                                            const std::vector<std::string>& cli_workspaces);
std::vector<std::string> patterns_of_reader(const Backend& backend, std::string_view directory);

// The backend, with this CLI workspace selected.
Backend in_workspace(Backend backend, std::string_view cli_workspace);

}  // namespace tfreach::ingest
