#include "ingest/analysis/flow/switches.hpp"

#include <gtest/gtest.h>

#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

TEST(Switches, AreReadAsPlannedUnlessHiddenOrUnknown) {
  const ProviderFacts facts({ProviderFacts::Import{
      "tfreach-catalogue\t2\texample/x\t1.0.0\t1\nx_code\tzip:oUUn>version?publish publish:oUUn\n", "x.tsv"}});
  const std::string off = R"({"publish": false, "other": true})";
  const std::string update = R"(["update"])";
  const struct {
    Object object;
    const char* expected;
  } cases[] = {
      {{"x_code.a", R"({"publish": true})"}, "publish on"},
      {{"x_code.a", off}, "publish off"},
      {{"x_code.a", R"({"publish": null})"}, "publish off"},
      {{.address = "x_code.a", .values = off, .actions = update, .after = R"({"publish": true})"}, "publish on"},
      {{.address = "x_code.a", .values = off, .actions = update, .after_unknown = R"({"publish": true})"}, ""},
      {{.address = "x_code.a", .values = off, .sensitive = R"({"publish": true})"}, ""},
      {{"x_code.a", "{}"}, ""},
      {{"x_other.a", off}, ""},
  };
  for (const auto& [object, expected] : cases) {
    std::string found;
    for (const Switch& one : ingest::read_switches(TestWorkspace{"", {object}}.read(), facts))
      found += one.argument + (one.is_on ? " on" : " off");
    EXPECT_EQ(found, expected) << object.values << ' ' << object.after;
  }
}

}  // namespace
}  // namespace tfreach::test
