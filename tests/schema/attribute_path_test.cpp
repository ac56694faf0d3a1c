#include "schema/attribute_path.hpp"

#include <gtest/gtest.h>

namespace tfreach {
namespace {

TEST(AttributePath, KnowsThePathsAroundIt) {
  const struct {
    std::string_view path;
    std::vector<std::string_view> enclosing;
    std::string_view parent;
  } cases[] = {
      {"", {}, ""},
      {"id", {"id"}, ""},
      {"rule[0].id", {"rule", "rule[0]", "rule[0].id"}, "rule[0]"},
      {"ids.#", {"ids", "ids.#"}, "ids"},
      {R"(tags["a.b[0]"])", {"tags", R"(tags["a.b[0]"])"}, "tags"},
  };
  for (const auto& [path, enclosing, parent] : cases) {
    EXPECT_EQ(enclosing_paths(path), enclosing) << path;
    EXPECT_EQ(parent_of(path), parent) << path;
  }
}

}  // namespace
}  // namespace tfreach
