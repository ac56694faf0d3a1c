#include "schema/catalogue.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "schema/error.hpp"

namespace tfreach {
namespace {

std::vector<std::string> side_effects_in(const std::string& format, const std::string& line) {
  const std::string text = "tfreach-catalogue\t" + format + "\texample/t\t1.0.0\t1\nt\t" + line + "\n";
  const Catalogue catalogue(text, "t.tsv");
  std::vector<std::string> found;
  for (const SideEffect& effect : catalogue.facts("t").front().side_effects) {
    found.push_back(fmt::format("{} {} {} [{}]", effect.attribute, effect.derived ? "derived" : "update",
                                effect.always ? "always" : "sometimes", effect.only_with));
  }
  return found;
}

TEST(Catalogue, ReadsTheSideEffectsOfBothFormats) {
  const struct {
    const char* format;
    const char* line;
    std::vector<std::string> expected;
  } cases[] = {
      {"1", "a:oUUn>b,c?", {"b update always []", "c update sometimes []"}},
      {"2", "a:oUUn", {}},
      {"2", "a:oUUn>b?publish,c\t9", {"b update sometimes [publish]", "c update always []"}},
      {"2", "a:rRR-=b,c?\t0", {"b derived always []", "c derived sometimes []"}},
      {"2", "a:oCCn>b=c", {"b update always []", "c derived always []"}},
  };
  for (const auto& [format, line, expected] : cases) EXPECT_EQ(side_effects_in(format, line), expected) << line;
}

TEST(Catalogue, RefusesWhatItsFormatDoesNotHave) {
  EXPECT_THROW(side_effects_in("1", "a:oUUn\t9"), Error);
  EXPECT_THROW(side_effects_in("2", "a:oUUn\t9\t9"), Error);
  EXPECT_THROW(side_effects_in("2", "a:oUU=b"), Error);
  EXPECT_THROW(side_effects_in("3", "a:oUUn"), Error);
}

}  // namespace
}  // namespace tfreach
