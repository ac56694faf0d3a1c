#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "ingest/workspace/workspace.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::test {

// One instance. Values are JSON.
struct Object {
  std::string address;
  std::string values = "{}";      // as the state has them; `null` for what a plan has yet to create
  std::string sensitive = "{}";   // mirrors `values`, with `true` over each marked part
  std::string depends_on = "[]";  // the state's list
  // With any of these the input is a plan, in which the other objects are unchanged.
  std::string actions;  // `["delete", "create"]`
  std::string after;    // `values` if empty
  std::string after_unknown = "{}";
  std::string previous_address;
};

// A workspace in a few lines, read by the real readers:
//
//   const TestWorkspace input{R"(resource "aws_eip" "a" { instance = aws_instance.b.id } ...)",
//                             {{"aws_instance.b", R"({"id": "i-1"})"}, {"aws_eip.a", R"({"instance": "i-1"})"}}};
//   EXPECT_THAT(flows_of(input.snapshot()), ElementsAre("aws_eip.a instance <- aws_instance.b id"));
struct TestWorkspace {
  std::string hcl;  // main.tf; empty for no source
  std::vector<Object> objects;
  std::map<std::string, std::string> files;  // others, by their paths from the root module
  std::string outputs = "{}";                // as a state has them: {"name": {"value": 1, "sensitive": true}}
  std::string checks = "[]";                 // as `terraform show -json` gives them
  std::string terraform_version = "1.15.5";
  Kept kept = Kept::settings;

  ingest::Workspace read() const;
  ingest::Workspace read_in(const std::filesystem::path& folder) const;  // where its data files stay readable
  Snapshot snapshot() const;
};

// Sorted lines of the form `CONSUMER ARGUMENT <- PRODUCER ATTRIBUTE`, each followed by what is unusual about the flow:
// its kind, its evidence, `lossy`, `unknown_only`.
std::vector<std::string> flows_of(const Snapshot& snapshot);

}  // namespace tfreach::test
