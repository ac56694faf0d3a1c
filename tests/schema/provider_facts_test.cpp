#include "schema/provider_facts.hpp"

#include <gtest/gtest.h>

namespace tfreach {
namespace {

std::string catalogue_text(const std::string& version, const std::string& facts) {
  return "tfreach-catalogue\t1\texample/t\t" + version + "\t1\r\n\n# a comment\nt\t" + facts + "\n";
}

TEST(ProviderFacts, PreferTheVersionAskedForAndThenTheLatestImport) {
  ProviderFacts facts;
  facts.import(catalogue_text("1.0.0", "name:oRRn"), "old");
  facts.import(catalogue_text("2.0.0", "name:oUUn"), "new");
  EXPECT_EQ(facts.find({"t", "example/t", "1.0.0"}, "name")->on_change, Response::replace);
  EXPECT_EQ(facts.find({"t", "example/t", "3.0.0"}, "name")->on_change, Response::update);
  EXPECT_EQ(facts.find({"t"}, "name")->on_change, Response::update);
  EXPECT_EQ(facts.find({"t"}, "nam"), nullptr);
  EXPECT_EQ(facts.find({"aws_subnet"}, "arn")->role, SchemaRole::computed);
}

TEST(ProviderFacts, PlansCastDoubtButMakeNothingCertain) {
  const struct {
    const char* fact;
    Observed observed;
    Response expected;
  } cases[] = {
      {"a:oRRn", Observed::replace, Response::replace},     {"a:oRRn", Observed::update, Response::may_replace},
      {"a:oUUn", Observed::update, Response::update},       {"a:oUUn", Observed::both, Response::may_replace},
      {"a:oCCn", Observed::update, Response::may_replace},  {"a:oNNn", Observed::update, Response::may_update},
      {"a:c--u", Observed::update, Response::none},         {"a:o??n", Observed::update, Response::may_update},
      {"b:oUUn", Observed::replace, Response::may_replace},
  };
  for (const auto& [fact, observed, expected] : cases) {
    ProviderFacts facts;
    facts.import(catalogue_text("1.0.0", fact), "t");
    EXPECT_EQ(facts.of({"t"}, {{"a", observed}}).front().on_change, expected) << fact << ' ' << enum_name(observed);
  }
}

}  // namespace
}  // namespace tfreach
