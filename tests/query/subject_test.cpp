#include "query/subject.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/support/moved.hpp"
#include "tests/support/test_store.hpp"
#include "tests/support/workspace.hpp"

namespace tfreach::query {
namespace {

TEST(Subject, MeansOneThingOrSaysWhyNot) {
  test::TestStore store;
  store.node("app", "module.m");
  store.instance("app", "module.m.aws_eip.a[0]", {{"cloud_id", "eip-0"}});
  store.instance("app", "module.m.aws_eip.a[1]");
  store.instance("app", "aws_vpc.main");
  store.instance("eu:net", "aws_vpc.main");
  Session session(store.path(), std::nullopt);

  const std::pair<const char*, const char*> cases[] = {
      {"app", "app: has 3"},
      {"module.m", "app:module.m has 2"},
      {"module.m.aws_eip.a[1]", "app:module.m.aws_eip.a[1] has 1"},
      {"eip-0", "app:module.m.aws_eip.a[0] has 1"},
      {"eu:net:aws_vpc.main", "eu:net:aws_vpc.main has 1"},
      {"aws_vpc.main", "aws_vpc.main is ambiguous. Give one of these 2:\n  app:aws_vpc.main\n  eu:net:aws_vpc.main"},
      {"app:aws_vpc.mian",
       "nothing in the store is called app:aws_vpc.mian. The nearest matches are:\n  app:aws_vpc.main"},
  };
  for (const auto& [text, expected] : cases) {
    try {
      const Subject subject = resolve_subject(session, text);
      EXPECT_EQ(fmt::format("{} has {}", to_string(subject), subject.instances.size()), expected);
    } catch (const Error& error) {
      EXPECT_STREQ(error.what(), expected);
    }
  }
}

TEST(Subject, IsEitherAddressOfAPendingMove) {
  const test::TestWorkspace input{"resource \"t\" \"new\" { count = 2 }\nresource \"t\" \"counted\" { count = 1 }\n" +
                                      test::moved("t.old", "t.new") + test::moved("module.a", "module.b"),
                                  {{"t.old[0]"}, {"t.old[1]"}, {"t.counted"}, {"module.a.t.x"}}};
  test::TestStore store;
  store.ingest(input.snapshot());
  Session session(store.path(), std::nullopt);
  const std::pair<const char*, const char*> cases[] = {{"t.old", "t.new"},
                                                       {"test:t.old[1]", "t.new[1]"},
                                                       {"t.counted", "t.counted[0]"},
                                                       {"module.a", "module.b"},
                                                       {"module.a.t.x", "module.b.t.x"}};
  for (const auto& [before, after] : cases) {
    EXPECT_FALSE(resolve_subject(session, after).instances.empty()) << after;
    EXPECT_EQ(resolve_subject(session, before).instances, resolve_subject(session, after).instances) << before;
  }
  EXPECT_THROW(resolve_subject(session, "t.old[2]"), Error);
}

}  // namespace
}  // namespace tfreach::query
