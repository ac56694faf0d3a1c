#include "ingest/read/document/outline.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace tfreach::ingest {
namespace {

// Strings that hold brackets and escapes, at every offset within a block.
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

TEST(Outline, FindsTheKeysAndTheEndOfRandomObjects) {
  std::mt19937 chance(1);
  for (int round = 0; round < 500; ++round) {
    const std::string object = "{\"one\":" + random_value(chance, 0) + ",\"two\":" + random_value(chance, 0) + "}";
    const std::string text = object + std::string(200, ']');
    const Outline outline = outline_object(text, 0);
    ASSERT_EQ(outline.ending, Outline::Ending::closed) << object;
    ASSERT_EQ(outline.end, object.size()) << object;
    ASSERT_EQ(outline.keys, (std::vector<std::string_view>{"one", "two"})) << object;
    const std::string cut = object.substr(0, 1 + chance() % (object.size() - 1));
    ASSERT_EQ(outline_object(cut, 0).ending, Outline::Ending::cut_off) << cut;
  }
}

TEST(Outline, PlacesAFaultAtAnyOffset) {
  for (std::size_t length = 0; length < 300; ++length) {
    const std::string start = "{\"a\":[[[\"" + std::string(length, 'x');
    const Outline broken = outline_object(start + '\n' + std::string(100, 'x') + "\"]]]}", 0);
    EXPECT_EQ(broken.ending, Outline::Ending::broken_string);
    EXPECT_EQ(broken.end, start.size());
    const Outline deep = outline_object(start + "\"," + std::string(1000, '['), 0);
    EXPECT_EQ(deep.ending, Outline::Ending::too_deep);
    EXPECT_EQ(deep.end, start.size() + 2 + kMaxJsonDepth - 4);
  }
}

}  // namespace
}  // namespace tfreach::ingest
