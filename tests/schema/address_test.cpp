#include "schema/address.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "schema/attribute_path.hpp"

namespace tfreach {
namespace {

std::string reprinted(std::string_view text) {
  const auto address = parse_address(text);
  return address ? to_string(*address) : "(invalid)";
}

TEST(Address, PrintsAsItWasWritten) {
  for (const char* text : {"aws_vpc.main", "data.t.n[0]", R"(module.a["x.y"].module.b[1].t.n["a -> b"])", "module.a",
                           R"(module.a["]"])", "module.a.var.x", "local.x", "output.x", "check.c", "provider.aws.west",
                           "ephemeral.t.n", "t.n[*]", R"(t.n["$${x}\u00a0\n"])", R"(t.zürich["東京"])", R"(t.n[""])"}) {
    EXPECT_EQ(reprinted(text), text);
  }
}

TEST(Address, ReadsOtherSpellings) {
  EXPECT_EQ(reprinted(R"(module.m.provider["example.test/hashicorp/aws"].west)"), "module.m.provider.aws.west");
  EXPECT_EQ(reprinted(R"(t.n["\x01${x}"])"), R"(t.n["\u0001$${x}"])");
  EXPECT_EQ(reprinted(R"(t.n["u\u0308"])"), R"(t.n["ü"])");
  EXPECT_EQ(parse_address("t.n[\"a\xff\"]"), parse_address(R"(t.n["a\ufffd"])"));
}

TEST(Address, RejectsWhatIsNoAddress) {
  for (const char* text :
       {"", "t", "t.", "t.n.id", "t.n[", "t.n[-1]", R"(t.n["a])", "module.a.", "data.t", "t.n[0][1]"}) {
    EXPECT_EQ(reprinted(text), "(invalid)") << text;
  }
}

TEST(Address, KeepsIndexAndKeyApartAndSortsIndexesAsNumbers) {
  EXPECT_NE(parse_address("t.n[0]"), parse_address(R"(t.n["0"])"));
  EXPECT_TRUE(*parse_address("t.n[2]") < *parse_address("t.n[10]"));
}

TEST(Address, AnyKeySurvivesPrintAndParse) {
  constexpr std::array kPieces{".", "[",  "]",    "\"", "\\", "$",      "%", "{",
                               "}", "\n", "\x01", " ",  "é",  "\u00a0", "😀", "0"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string key;
    for (auto length = random() % 7; length > 0; --length) key += kPieces[random() % kPieces.size()];
    const Address address{{{"m", key}}, NodeKind::data, "t", "n", key};
    ASSERT_EQ(parse_address(to_string(address)), address) << to_string(address);
    const AttributePath path{"tags", key, std::int64_t{round}};
    ASSERT_EQ(parse_attribute_path(to_string(path)), path) << to_string(path);
  }
}

TEST(AttributePath, ComparesByWholeSteps) {
  EXPECT_TRUE(is_within("tags.Name", "tags"));
  EXPECT_TRUE(is_within("ids[0]", ""));
  EXPECT_FALSE(is_within("tags_all", "tags"));
  EXPECT_EQ(schema_path(R"(rule[10].tags["a[0].b"].c)"), "rule.tags");
}

}  // namespace
}  // namespace tfreach
