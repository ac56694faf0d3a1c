#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

// Each flow with whether its attribute is configured.
std::vector<std::string> flows_with_set_by(const Snapshot& snapshot) {
  std::vector<std::string> lines;
  lines.reserve(snapshot.flows.size());
  for (const Flow& flow : snapshot.flows) {
    lines.push_back(
        fmt::format("{} <- {} {} {}", flow.argument, flow.attribute, enum_name(flow.set_by), enum_name(flow.evidence)));
  }
  std::sort(lines.begin(), lines.end());
  return lines;
}

// Whatever the syntax, `TYPE.a` may read `t.size.id`, and `t.reader` reads a part of it.
TEST(JsonBlocks, GiveTheFlowsOfTheirNativeTwins) {
  const struct {
    const char* type;
    const char* native;
    const char* json;
    const char* recorded;
    const char* read;
  } cases[] = {
      // The catalogue knows these.
      {"aws_instance", "root_block_device { kms_key_id = t.size.id }",
       R"("root_block_device": {"//": "a comment", "kms_key_id": "${t.size.id}"})",
       R"({"root_block_device": [{"kms_key_id": "large", "volume_id": "v"}]})", "root_block_device[0].volume_id"},
      {"aws_instance", "tags = { size = t.size.id }", R"("tags": {"size": "${t.size.id}"})",
       R"({"tags": {"size": "large"}})", "tags"},
      // For these the recorded values decide.
      {"x_y", "disk { size = t.size.id }", R"("disk": {"size": "${t.size.id}"})",
       R"({"disk": [{"size": "large", "id": "d"}]})", "disk[0].id"},
      {"x_y", "disk {}\ndisk { size = t.size.id }", R"("disk": [{}, {"size": "${t.size.id}"}])",
       R"({"disk": [{"size": null, "id": "c"}, {"size": "large", "id": "d"}]})", "disk[1].id"},
      {"x_y", "disk {}\ndisk { size = t.size.id }", R"("disk": {}, "disk": {"size": "${t.size.id}"})",
       R"({"disk": [{"size": null, "id": "c"}, {"size": "large", "id": "d"}]})", "disk[1].id"},
      {"x_y", "spec {\ndisk { size = t.size.id }\n}", R"("spec": {"disk": {"size": "${t.size.id}"}})",
       R"({"spec": [{"disk": [{"size": "large", "id": "d"}]}]})", "spec[0].disk[0].id"},
      {"x_y", "dynamic \"spec\" {\nfor_each = [t.size.id]\ncontent {\ndisk { size = spec.value }\n}\n}",
       R"("dynamic": {"spec": {"for_each": ["${t.size.id}"], "content": {"disk": {"size": "${spec.value}"}}}})",
       R"({"spec": [{"disk": [{"size": "large", "id": "d"}]}]})", "spec[0].disk[0].id"},
      {"x_y", "rules = [{ size = t.size.id }]", R"("rules": [{"size": "${t.size.id}"}])",
       R"({"rules": [{"size": "large"}]})", "rules"},
      {"x_y", "labels = { dynamic = { for_each = t.size.id } }",
       R"("labels": {"dynamic": {"for_each": "${t.size.id}"}})", R"({"labels": {"dynamic": {"for_each": "large"}}})",
       "labels"},
  };
  for (const auto& [type, native, json, recorded, read] : cases) {
    SCOPED_TRACE(json);
    TestWorkspace input{
        fmt::format("resource \"t\" \"size\" {{}}\nresource \"t\" \"reader\" {{ input = {}.a.{} }}", type, read),
        {{"t.size", R"({"id": "large"})"}, {"t.reader"}, {fmt::format("{}.a", type), recorded}}};
    input.files = {{"a.tf", fmt::format("resource \"{}\" \"a\" {{\n{}\n}}", type, native)}};
    const std::vector<std::string> expected = flows_with_set_by(input.snapshot());
    ASSERT_GE(expected.size(), 2U);
    input.files = {{"a.tf.json", fmt::format(R"({{"resource": {{"{}": {{"a": {{{}}}}}}}}})", type, json)}};
    EXPECT_EQ(flows_with_set_by(input.snapshot()), expected);
  }
}

}  // namespace
}  // namespace tfreach::test
