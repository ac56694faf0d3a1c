#include "ingest/language/number.hpp"

#include <gtest/gtest.h>

#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "ingest/language/limits.hpp"

namespace tfreach::ingest {
namespace {

Number parsed(const std::string& text) { return Number::parse(text).value_or(Number(-1)); }

TEST(Number, IsWrittenWithoutExponentOrSpareDigits) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"007", "7"},         {"+5", "5"},      {"-0", "-0"},   {"1.50", "1.5"},
      {".5", "0.5"},        {"5.", "5"},      {"1p3", "8"},   {"1e21", "1000000000000000000000"},
      {"12E-5", "0.00012"}, {"-inf", "-Inf"}, {"0.1", "0.1"}, {"18446744073709551617", "18446744073709551617"},
  };
  for (const auto& [text, written] : cases) EXPECT_EQ(parsed(text).text(), written) << text;
}

TEST(Number, RejectsWhatTerraformDoes) {
  for (const char* text : {"", " 1", "1 ", "0x10", "1_000", "1e", ".", "nan", "Infinity", "--1"})
    EXPECT_FALSE(Number::parse(text).has_value()) << text;
}

TEST(Number, FollowsGosVerbs) {
  const std::vector<std::tuple<std::string, char, int, std::string>> cases{
      {"21000000", 'g', -1, "2.1e+07"}, {"0.00001", 'G', -1, "1E-05"}, {"123.456", 'g', 4, "123.5"},
      {"123.456", 'e', 1, "1.2e+02"},   {"0", 'e', 2, "0.00e+00"},     {"2.5", 'f', 0, "2"},
      {"-1.006", 'f', 2, "-1.01"},      {"100", 'g', 10, "100"},       {"0", 'g', -1, "0"},
  };
  for (const auto& [text, verb, precision, written] : cases) EXPECT_EQ(parsed(text).text(verb, precision), written);
}

TEST(Number, ReadsAndWritesOtherBases) {
  EXPECT_EQ(Number::parse_integer("-fF", 16), Number(-255));
  EXPECT_EQ(Number::parse_integer("aA", 62), Number(10 * 62 + 36));
  EXPECT_EQ(Number::parse_integer("12", 2), std::nullopt);
  EXPECT_EQ(Number::parse_integer("", 10), std::nullopt);
  EXPECT_EQ(parsed("-256.9").integer_text(16), "-100");
}

TEST(Number, HasThePrecisionOfItsOperands) {
  EXPECT_EQ(Number(1).divided_by(3).value_or(0).text(), "0.33333333333333333334");
  EXPECT_EQ(parsed("1").divided_by(3).value_or(0).text().substr(0, 150), "0." + std::string(148, '3'));
  EXPECT_EQ(Number::of_double(0.1), parsed("0.1"));
}

TEST(Number, LeavesSmallIntegersWhereTheyOverflow) {
  const Number most = parsed("9223372036854775807");
  EXPECT_EQ(most.plus(1).value_or(0).text(), "9223372036854775808");
  EXPECT_EQ(most.times(most).value_or(0).text(), "85070591730234615847396907784232501249");
  EXPECT_EQ(most.plus(1).value_or(0).to_integer(), std::nullopt);
}

TEST(Number, RefusesToWriteEndlessDigits) { EXPECT_THROW(parsed("1e99999999").text(), TooMuchWork); }

}  // namespace
}  // namespace tfreach::ingest
