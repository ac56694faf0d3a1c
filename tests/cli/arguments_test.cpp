#include "cli/arguments.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

using Words = std::vector<std::string>;

TEST(Arguments, GiveEachWordToItsOptionOrPositional) {
  const struct {
    Words line;
    std::string name;
    Words values;
  } cases[] = {
      {{"--db", "status", "show", "status"}, "--db", {"status"}},
      {{"show", "status"}, "SUBJECT", {"status"}},
      {{"--force", "ingest", "a", "-j2", "b"}, "PATH", {"a", "b"}},
      {{"ingest", "[a,b]", "++", "-", "", "--", "--json", "--"}, "PATH", {"[a,b]", "++", "-", "", "--json", "--"}},
      {{"ingest", "--workspace", "--json", "a"}, "--workspace", {"--json"}},
      {{"ingest", "--workspace", "-a b", "a"}, "--workspace", {"-a b"}},
      {{"sql", "--all rows\nSELECT 1"}, "SQL", {"--all rows\nSELECT 1"}},
      {{"sql", "-p", "a=1 2", "--param=b=[3,4]", "-pc=5"}, "--param", {"a=1 2", "b=[3,4]", "c=5"}},
      {{"status", "--format", "dot", "--format", "table"}, "--format", {"dot", "table"}},
  };
  for (const auto& one : cases) {
    EXPECT_EQ(parse_arguments(one.line).invocation.texts(one.name), one.values) << testing::PrintToString(one.line);
  }
}

TEST(Arguments, AreRefusedWithTheCause) {
  const std::pair<Words, std::string> cases[] = {
      {{"nonsense", "status"}, "nonsense is not a command. See `tfreach --help`."},
      {{"show", "a", "status"}, "the argument status was not expected. See `tfreach show --help`."},
      {{"show", "--jsn"}, "show has no option --jsn (did you mean --json?). See `tfreach show --help`."},
      {{"ingest", "--force"}, "PATH is required. See `tfreach ingest --help`."},
      {{"waves", "--level", "x", "--level", "resource"},
       "--level takes resource, workspace, not \"x\". See `tfreach waves --help`."},
  };
  for (const auto& [line, message] : cases) {
    try {
      parse_arguments(line);
      ADD_FAILURE() << message;
    } catch (const Error& error) {
      EXPECT_EQ(error.what(), message);
    }
  }
}

Invocation given(const std::string& value) { return {.values = {{"--option", {value}}}}; }

TEST(Arguments, NumbersAreDecimalAndSizesCountIn1024s) {
  EXPECT_EQ(given("010").number("--option"), 10);
  EXPECT_EQ(given("0").number("--option"), 0);
  for (const char* text : {"", "0", "-1", "1.5", "2x"}) EXPECT_THROW(given(text).number("--option", 1), Error) << text;
  const std::pair<std::string, std::size_t> sizes[] = {
      {"7", 7}, {"7B", 7}, {"010k", 10240}, {"1MB", 1048576}, {"2GiB", 2147483648}};
  for (const auto& [text, bytes] : sizes) EXPECT_EQ(given(text).size("--option"), bytes) << text;
  for (const char* text : {"", "0", "0M", "-1", "1.5G", "lots", "99999999999G"})
    EXPECT_THROW(given(text).size("--option"), Error) << text;
}

}  // namespace
}  // namespace tfreach::cli
