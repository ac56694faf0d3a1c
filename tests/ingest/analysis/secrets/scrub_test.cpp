#include "ingest/analysis/secrets/scrub.hpp"

#include <gmock/gmock.h>

#include "ingest/analysis/secrets/text_classes.hpp"
#include "tests/support/workspace.hpp"

namespace tfreach::ingest {
namespace {

test::Object holder_of(const std::string& secret) {
  return {"a_b.holder", R"({"note": ")" + secret + R"("})", R"({"note": true})"};
}

TEST(Scrub, NumbersSecretKeysSoThatInstancesStayApart) {
  const Snapshot snapshot =
      test::TestWorkspace{.objects = {holder_of("plum-tree"), {R"(a_b.c["plum-tree"])"}, {R"(a_b.c["plum-tree-2"])"}}}
          .snapshot();
  std::vector<std::string> addresses;
  addresses.reserve(snapshot.instances.size());
  for (const Instance& instance : snapshot.instances) addresses.push_back(to_string(instance.address));
  EXPECT_THAT(addresses, testing::ElementsAre("a_b.holder", R"(a_b.c["***1"])", R"(a_b.c["***-22"])"));
}

TEST(Scrub, MasksEachTextByItsClass) {
  const Workspace workspace = test::TestWorkspace{.objects = {holder_of("plum-tree")}}.read();
  Snapshot snapshot;
  snapshot.instances.push_back(
      {.cloud_id = "plum-tree", .attributes = {{"id", "plum-tree"}, {"tags.plum-tree", "kept"}}});
  snapshot.moves.push_back({.from = R"(a_b.c["plum-tree"])", .note = "was plum-tree"});
  snapshot = scrub(snapshot, workspace, find_secrets(workspace, Kept::settings));

  std::vector<std::string> texts;
  for_each_text(snapshot, [&](TextClass, const std::string& text) {
    if (!text.empty()) texts.push_back(text);
    return true;
  });
  EXPECT_THAT(texts, testing::ElementsAre("kept", R"(tags["***1"])", R"(a_b.c["***1"])", "was ***"));
}

TEST(Scrub, LeavesTheNameOfABlockInAWarning) {
  const Snapshot snapshot =
      test::TestWorkspace{R"(module "a_plum-tree" { source = "a/b/c" })", {holder_of("plum-tree")}}.snapshot();
  EXPECT_THAT(snapshot.warnings.at(0).message, testing::StartsWith("main.tf:1: module.a_plum-tree is not installed"));
}

TEST(Excerpt, HidesAShortSecretThatReadsAsCode) {
  const auto warning_beside = [](const std::string& secret) {
    return test::TestWorkspace{"plum = = 1", {holder_of(secret)}}.snapshot().warnings.at(0).message;
  };
  EXPECT_THAT(warning_beside("pear"), testing::EndsWith("\n  1 | plum = = ***\n    |        ^"));
  EXPECT_THAT(warning_beside("plum"), testing::EndsWith("\n  1 | *** = = ***\n    |       ^"));
}

}  // namespace
}  // namespace tfreach::ingest
