#include "ingest/analysis/values/settings.hpp"

#include <gmock/gmock.h>

#include "ingest/analysis/secrets/json_text.hpp"
#include "ingest/analysis/values/attributes.hpp"
#include "tests/support/workspace.hpp"

namespace tfreach::ingest {
namespace {

using test::Object;
using test::TestWorkspace;

Instance stored(const Object& object) { return TestWorkspace{.objects = {object}}.snapshot().instances.front(); }

TEST(Settings, AreChosenByAnAllowList) {
  const std::pair<Object, const char*> cases[] = {
      {{"aws_instance.a", R"({"instance_type": "t3.micro", "monitoring": false, "iops": 0, "a": null, "b": []})"},
       R"({"a":null,"b":[],"instance_type":"t3.micro","iops":0,"monitoring":false})"},
      {{"aws_security_group.a", R"({"id": "sg-0123456789abcdef0", "description": "For the web", "ingress": [
          {"cidr_blocks": ["0.0.0.0/0", "203.0.113.7/32"], "security_groups": ["sg-0123456789abcdef1"]}]})"},
       R"({"ingress":[{"cidr_blocks":["0.0.0.0/0","203.0.113.7/32"],"security_groups":[null]}]})"},
      {{"aws_lambda_function.a", R"({"runtime": "python3.12", "environment": [{"variables": {"mode": "plum"}}]})"},
       R"({"environment":[null],"runtime":"python3.12"})"},
      {{"aws_instance.a", R"({"timeouts": {"create": "5m"}, "user_data": "plum", "tags": {"a": "b"}})"},
       R"({"timeouts":{"create":"5m"}})"},
      {{"aws_db_instance.a", R"({"password": "pw", "latest_restorable_time": "2026-01-01T00:00:00Z", "port": 1})"},
       R"({"port":1})"},
      {{"aws_instance.a", R"({"monitoring": true, "zones": ["a", "b"]})", R"({"monitoring": true, "zones": [true]})"},
       R"({"zones":[null,"b"]})"},
      {{"terraform_data.a", R"({"input": "plum", "output": [{"a": 1}], "triggers_replace": null})"},
       R"({"triggers_replace":null})"},
      {{"x_app.a", R"({"size": "Standard_D2s_v3", "note": "Plum1tree", "pin": 4711, "map": {"a": 1},
                       "rule": [{"port": 80, "Key": 1, "name": "A", "value": "plum"}]})"},
       R"({"rule":[{"name":"A","port":80}],"size":"Standard_D2s_v3"})"},
      {{"x_app.a", R"({"token": "plum-tree", "copy": "a-plum-tree", "flags": ["--password", "pear"]})"},
       R"({"flags":[null,null]})"},
      {{"random_password.a", R"({"length": 8})"}, ""},
  };
  for (const auto& [object, settings] : cases) EXPECT_EQ(stored(object).settings, settings) << object.values;
}

TEST(Settings, AreDeclined) {
  const TestWorkspace input{.objects = {{"aws_vpc.a", R"({"ipv6": true, "name": "a"})"}}, .kept = Kept::identifiers};
  EXPECT_EQ(input.snapshot().instances.front().settings, "");
  EXPECT_EQ(input.snapshot().instances.front().naming_settings, "");
}

TEST(Settings, GiveWhatIsKeptAtOnePath) {
  const Object object{"aws_instance.a", R"({"subnet_id": "subnet-0123456789abcdef0", "password": "pw", "iops": 3,
                                            "tags": {"a b": "c d", "Token": "x"}, "user_data": "echo a"})"};
  const Workspace workspace = TestWorkspace{.objects = {object}}.read();
  const Secrets secrets = find_secrets(workspace, Kept::settings);
  const ProviderFacts facts;
  const Json values = workspace.values.front().known();
  const std::vector<Attribute> attributes = AttributeReader(workspace, secrets).read({}, values);
  const std::pair<const char*, const char*> cases[] = {
      {"iops", "3"},       {"subnet_id", R"("subnet-0123456789abcdef0")"},
      {"tags.No", "null"}, {"tags", R"({"a b":"c d"})"},
      {"password", ""},    {"user_data", ""}};
  for (const auto& [path, kept] : cases)
    EXPECT_EQ(SettingReader(workspace, facts, secrets).value_at({}, values, attributes, path), kept) << path;
}

TEST(Settings, AreScrubbedStringByString) {
  const auto hides = [](std::string_view text) { return text == "port" || text == "a\"B"; };
  EXPECT_EQ(without_strings(R"({"port":["port","a\"B","b"]})", hides), R"({"port":[null,null,"b"]})");
  EXPECT_EQ(without_strings(R"({"a\"B":1})", hides), "");
  EXPECT_EQ(without_strings(R"("port")", hides), "");
}

TEST(Tags, TellNoneFromNotKnown) {
  const std::pair<Object, const char*> cases[] = {
      {{"aws_vpc.a", R"({"tags": {"a b": ""}, "tags_all": {"a b": "", "Env": "prod", "Token": "x"}})"},
       R"({"Env":"prod","Token":null,"a b":""})"},
      {{"aws_vpc.a", R"({"tags": null, "tags_all": {}})"}, "{}"},
      {{"aws_route.a", R"({"id": "r"})"}, ""},
      {{"aws_vpc.a", R"({"tags": {"a": "b"}})", R"({"tags": true})"}, ""},
      {{"aws_autoscaling_group.a", R"({"tag": [{"key": "a", "value": "b"}]})"}, R"({"a":"b"})"},
      {{"google_compute_instance.a", R"({"tags": ["web"], "effective_labels": {"a": "b"}})"}, R"({"a":"b"})"},
      {{"google_storage_bucket.a", R"({"labels": {"a": "b"}, "effective_labels": {"a": "b", "c": "d"}})",
        R"({"labels": {"a": true}})"},
       R"({"a":null,"c":"d"})"},
      {{"kubernetes_namespace.a", R"({"metadata": [{"labels": {"a": "b"}}]})"}, R"({"a":"b"})"},
  };
  for (const auto& [object, tags] : cases) EXPECT_EQ(stored(object).tags, tags) << object.values;
}

TEST(Locations, ComeFromTheObjectItself) {
  const std::pair<Object, const char*> cases[] = {
      {{"aws_sqs_queue.a", R"({"arn": "arn:aws:sqs:us-gov-west-1:111111111111:a"})"}, "111111111111 us-gov-west-1"},
      {{"aws_iam_role.a", R"({"arn": "arn:aws:iam::111111111111:role/a"})"}, "111111111111 "},
      {{"aws_ebs_volume.a", R"({"id": "111111111111", "availability_zone": "us-west-2-lax-1a"})"}, " us-west-2"},
      {{"azurerm_subnet.a", R"({"id": "/subscriptions/11111111-2222-3333-4444-55555555555A/resourceGroups/a",
                                "location": "West Europe"})"},
       "11111111-2222-3333-4444-55555555555a westeurope"},
      {{"google_compute_disk.a", R"({"id": "projects/shop/zones/europe-west1-b/disks/a"})"}, "shop europe-west1"},
      {{"google_storage_bucket.a", R"({"project": "shop", "location": "EU"})"}, "shop eu"},
      {{"x_app.a", R"({"region": "eu-west-1"})"}, " "},
  };
  for (const auto& [object, location] : cases) {
    const Instance instance = stored(object);
    EXPECT_EQ(instance.account + ' ' + instance.region, location) << object.values;
  }
}

}  // namespace
}  // namespace tfreach::ingest
