#include "ingest/read/source/module_cache.hpp"

#include <gtest/gtest.h>

#include <string>

namespace tfreach::ingest {
namespace {

auto cached_module(const std::string& name, const std::string& text) {
  return parse_module({{.name = name, .text = text}});
}

TEST(ModuleCache, ParsesTheSameFilesOnce) {
  const auto first = cached_module("m/main.tf", "locals { a = 1 }");
  EXPECT_EQ(first, cached_module("m/main.tf", "locals { a = 1 }"));
  EXPECT_NE(first, cached_module("m/main.tf", "locals { a = 2 }"));
  EXPECT_NE(first, cached_module("n/main.tf", "locals { a = 1 }"));
}

TEST(ModuleCache, GivesEachCallerTheError) {
  EXPECT_THROW(cached_module("main.tf", "locals {"), SourceError);
  EXPECT_THROW(cached_module("main.tf", "locals {"), SourceError);
}

TEST(ModuleCache, DoesNotKeepWhatIsReadOnce) {
  const std::weak_ptr<const ModuleDefinitions> only = cached_module("main.tf", "locals { c = 1 }");
  EXPECT_TRUE(only.expired());
}

TEST(ModuleCache, LetsGoOfWhatIsLongUnused) {
  cached_module("main.tf", "locals { b = 1 }");
  const std::weak_ptr<const ModuleDefinitions> first = cached_module("main.tf", "locals { b = 1 }");
  EXPECT_FALSE(first.expired());
  for (const char* name : {"a.tf", "a.tf", "b.tf", "b.tf", "c.tf", "c.tf", "d.tf", "d.tf"})
    cached_module(name, "#" + std::string(1 << 20, 'x'));
  EXPECT_TRUE(first.expired());
}

}  // namespace
}  // namespace tfreach::ingest
