#include "ingest/analysis/identity/text_index.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

namespace tfreach::ingest {
namespace {

TEST(TextIndex, FindsValuesThatCutNoWord) {
  const struct {
    std::vector<std::string_view> values;
    std::string_view text;
    std::vector<std::string> found;  // the value, `@`, where it begins, and `+` if it is in a longer name
  } cases[] = {
      {{"logs"}, "logs", {"logs@0"}},
      {{"logs"}, "arn:aws:s3:::logs/*", {"logs@13"}},
      {{"logs"}, "logs-old old_logs", {"logs@0+", "logs@13+"}},
      {{"logs"}, "catalogs logs2 élogs", {}},
      {{"10.0.1.4"}, "10.0.1.40 110.0.1.4 10.0.1.4/32", {"10.0.1.4@20"}},
      {{"a.b.c.d.e"}, "xa.b.c.d.e", {}},
      {{"a.b.c.d.e", "x.b.c.d.e"}, "x.b.c.d.e", {"x.b.c.d.e@0"}},
      {{"/app/"}, "/app x/app/y", {"/app/@6+"}},
      {{"app", "role/app", "role"}, "role/app", {"role/app@0", "role@0", "app@5"}},
      {{"a.b", "a.b"}, "a.b", {"a.b@0"}},
      {{"a/", "a/b"}, "a/b", {"a/b@0", "a/@0+"}},
      {{"a//", "a/b"}, "a/b a/bc", {"a/b@0"}},
      {{"***", ""}, "***", {}},
      {{"logs"}, "", {}},
  };
  for (const auto& each : cases) {
    TextIndex index;
    for (const std::string_view value : each.values) index.add(value);
    std::vector<std::string> found;
    for (const auto& [begin, end, value, in_longer_name] : index.find_in(each.text)) {
      EXPECT_EQ(each.text.substr(begin, end - begin), value);
      found.push_back(fmt::format("{}@{}{}", value, begin, in_longer_name ? "+" : ""));
    }
    EXPECT_EQ(found, each.found) << each.text;
  }
}

TEST(TextIndex, FindsValuesOfAnyLengthThatEndAlike) {
  std::vector<std::string> values{"end"};
  while (values.size() < 150) values.push_back(fmt::format("w{} {}", values.size() % 3, values.back()));
  TextIndex index;
  for (const std::string& value : values) index.add(value);
  for (std::size_t at = 0; at < values.size(); ++at) {
    EXPECT_EQ(index.find_in("other " + values[at] + " more").size(), at + 1);
    EXPECT_EQ(index.find_in("x" + values[at]).size(), at);
  }
}

}  // namespace
}  // namespace tfreach::ingest
