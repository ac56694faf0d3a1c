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
      {{"s3", {{"bucket", "b"}, {"key", "x"}, {"workspace_key_prefix", ""}, {kWorkspaceSetting, "prod"}}},
       "s3://b/prod/x"},
      {{"oci", {{"namespace", "n"}, {"bucket", "b"}, {kWorkspaceSetting, "prod"}}},
       "oci://n/b/tf-state-env/prod/terraform.tfstate"},
      {{"oss", {{"bucket", "b"}}}, "oss://b/env:/terraform.tfstate"},
      {{"cos", {{"bucket", "b"}, {kWorkspaceSetting, "prod"}}}, "cos://b/prod/terraform.tfstate"},
      {{"kubernetes", {{"secret_suffix", "net"}}}, "kubernetes://default/net"},
      {{"consul", {{"path", "myenv:a"}, {kWorkspaceSetting, "default"}}}, "consul://myenv:a"},
      {{"http", {{"address", "https://example.com/?secret_id=s&stateId=a&accessTokenId=t"}}},
       "http://example.com/?stateId=a"},
      {{"pg", {{"conn_str", "host=db port=6432 dbname='s'"}, {"table_name", "prod"}}},
       "pg://db:6432/s/terraform_remote_state/prod"},
      {{"remote", {{"organization", "acme"}, {"workspaces.prefix", "net-"}, {kWorkspaceSetting, "net-prod"}}},
       "remote://acme/net-prod"},
      {{"etcd", {}}, "etcd://?", false},
  };
  for (const auto& one : cases) {
    const StateLocation location = locate_state(one.backend, "prod/app");
    EXPECT_EQ(to_string(location), one.location);
    EXPECT_EQ(location.complete, one.complete) << one.location;
  }
}

TEST(StateLocation, GivesThePathInACopyOfTheBucket) {
  const struct {
    Backend backend;
    std::string of_default;
    std::string of_prod;
  } cases[] = {
      {{"s3", {{"key", "net/x"}}}, "net/x", "env:/prod/net/x"},
      {{"s3", {{"bucket", "b"}, {"key", "shop/net/x"}, {"workspace_key_prefix", "shop"}}},
       "shop/net/x",
       "shop/prod/shop/net/x"},
      {{"s3", {{"bucket", "b"}}}, "", ""},
      {{"gcs", {{"bucket", "b"}, {"prefix", "/net/"}}}, "net/default.tfstate", "net/prod.tfstate"},
      {{"gcs", {{"bucket", "b"}}}, "default.tfstate", "prod.tfstate"},
      {{"azurerm", {{"key", "x"}}}, "x", "xenv:prod"},
      {{"consul", {{"path", "a/x"}}}, "a/x", "a/x-env:prod"},
      {{"oss", {{"bucket", "b"}}}, "env:/terraform.tfstate", "env:/prod/terraform.tfstate"},
      {{"cos", {{"prefix", "net"}, {"key", "x"}}}, "net/x", "net/prod/x"},
      {{"oci", {{"key", "x"}}}, "x", "tf-state-env/prod/x"},
      {{"cloud", {{"workspaces.name", "net"}}}, "net/terraform.tfstate", "net/terraform.tfstate"},
      {{"remote", {{"workspaces.prefix", "net-"}}}, "", "net-prod/terraform.tfstate"},
      {{"pg", {{"conn_str", "host=db"}}}, "", ""},
      {{"local", {{"path", "x"}}}, "", ""},
  };
  for (const auto& one : cases) {
    EXPECT_EQ(state_in_bucket(one.backend, ""), one.of_default) << one.backend.type;
    EXPECT_EQ(state_in_bucket(one.backend, "prod"), one.of_prod) << one.backend.type;
  }
}

}  // namespace
}  // namespace tfreach::ingest
