#include "ingest/read/document/outline.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "ingest/read/document/bytes.hpp"

namespace tfreach::ingest {
namespace {

// Strings that hold brackets and escapes.
std::string random_value(std::mt19937& chance, int depth) {
  const std::vector<std::string> parts{"a", "0123456789", std::string(70, 'x'), "{", "}", "[", "]", "\\\\", "\\\""};
  const bool nests = depth < 6 && chance() % 3 != 0;
  const bool is_object = chance() % 2 == 0;
  std::string inner;
  for (auto left = chance() % 5; left > 0; --left) {
    if (nests) inner.append(inner.empty() ? "" : ",\n").append(is_object ? "\"k\":" : "");
    inner += nests ? random_value(chance, depth + 1) : parts[chance() % (chance() % 8 == 0 ? 9 : 7)];
  }
  return !nests ? '"' + inner + '"' : is_object ? '{' + inner + '}' : '[' + inner + ']';
}

std::string padded(std::string text) {
  text.reserve(text.size() + kPadding);
  return text;
}

TEST(Outline, BothWaysFindTheKeysAndTheEndOfRandomObjects) {
  std::mt19937 chance(1);
  for (int round = 0; round < 500; ++round) {
    const std::string object = "{\"one\":" + random_value(chance, 0) + ",\"two\":" + random_value(chance, 0) + "}";
    const std::string clean = padded(object + "\n");
    const std::string followed = object + "]]]";
    for (const Outline& outline : {outline_whole(clean, 0).value_or(Outline()), outline_part(followed, 0)}) {
      ASSERT_EQ(outline.ending, Outline::Ending::closed) << object;
      ASSERT_EQ(outline.end, object.size()) << object;
      ASSERT_EQ(outline.keys, (std::vector<std::string_view>{"one", "two"})) << object;
    }
    const std::string cut = padded(object.substr(0, 1 + chance() % (object.size() - 1)));
    ASSERT_FALSE(outline_whole(cut, 0)) << cut;
    ASSERT_EQ(outline_part(cut, 0).ending, Outline::Ending::cut_off) << cut;
  }
}

TEST(Outline, OnlyOneWholeObjectIsWhole) {
  for (const char* text : {"{", R"({"a":})", R"({"a":{})", R"({"a":1}})", R"({"a":1}{"b":2})", R"({"a":1} done)",
                           R"({"a"})", R"({"a":1,})"}) {
    EXPECT_FALSE(outline_whole(padded(text), 0)) << text;
  }
}

TEST(Outline, PlacesALineBreakInAString) {
  const Outline outline = outline_part("{\"version\": 4, \"a\":[\"x\ny\"]}", 0);
  EXPECT_EQ(outline.ending, Outline::Ending::broken_string);
  EXPECT_EQ(outline.end, 22U);
  EXPECT_EQ(outline.version, '4');
}

}  // namespace
}  // namespace tfreach::ingest
