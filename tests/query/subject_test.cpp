#include "query/subject.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/support/test_store.hpp"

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

}  // namespace
}  // namespace tfreach::query
