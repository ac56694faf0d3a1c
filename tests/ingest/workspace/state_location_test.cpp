#include "ingest/workspace/state_location.hpp"

#include <gtest/gtest.h>

#include <string>

namespace tfreach::ingest {
namespace {

TEST(StateLocation, HasOneSpellingForEachState) {
  const struct {
    Backend backend;
    std::string location;
    bool complete = true;
  } cases[] = {
      {{"s3", {{"bucket", "b"}, {"key", "./net//x.tfstate"}}}, "s3://b/net/x.tfstate"},
      {{"s3", {{"key", "x"}}}, "s3://?/x", false},
      {{"s3", {{"bucket", "b"}, {"key", "x"}, {kWorkspaceSetting, "prod"}}}, "s3://b/env:/prod/x"},
      {{"s3", {{"bucket", "b"}, {"key", "env:/prod/x"}, {kWorkspaceSetting, "default"}}}, "s3://b/env:/prod/x"},
      {{"gcs", {{"bucket", "b"}, {"prefix", "net"}, {kWorkspaceSetting, "prod"}}}, "gs://b/net#prod"},
      {{"azurerm",
        {{"storage_account_name", "a"}, {"container_name", "c"}, {"key", "xenv:prod"}, {kWorkspaceSetting, "default"}}},
       "azurerm://a/c/x#prod"},
      {{"http", {{"address", "https://me:pass@example.com/net?token=t&state=a"}}}, "http://example.com/net?state=a"},
      {{"pg", {{"conn_str", "postgres://me:pass@db:5432/states"}}}, "pg://db/states/terraform_remote_state"},
      {{"pg", {{"conn_str", "host=db password=pass dbname=states"}}}, "pg://db/states/terraform_remote_state"},
      {{"cloud", {{"organization", "acme"}, {"workspaces.name", "net"}}}, "remote://acme/net"},
      {{"remote", {{"organization", "acme"}, {"workspaces.prefix", "net-"}}}, "remote://acme/net-*"},
      {{"local", {{"path", "../net/terraform.tfstate"}}}, "local:prod/net/terraform.tfstate"},
      {{"local", {{kWorkspaceSetting, "blue"}}}, "local:prod/app/terraform.tfstate.d/blue/terraform.tfstate"},
      {{"etcd", {}}, "etcd://?", false},
  };
  for (const auto& one : cases) {
    const StateLocation location = locate_state(one.backend, "prod/app");
    EXPECT_EQ(to_string(location), one.location);
    EXPECT_EQ(location.complete, one.complete) << one.location;
  }
}

}  // namespace
}  // namespace tfreach::ingest
