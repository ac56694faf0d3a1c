#include "schema/provider_facts.hpp"

#include <gtest/gtest.h>

namespace tfreach {
namespace {

ProviderFacts::Import catalogue_with(const std::string& version, const std::string& facts) {
  return {"tfreach-catalogue\t1\texample/t\t" + version + "\t1\r\n\n# a comment\nt\t" + facts + "\n", version};
}

TEST(ProviderFacts, AreThoseOfTheVersionsThatFit) {
  const ProviderFacts facts(
      {catalogue_with("1.2.0", "a:oRRn"), catalogue_with("2.0.0", "a:oUUn"), catalogue_with("2.5.0", "a:oUUn")});
  const struct {
    const char* requirement;
    const char* versions;
    bool fits;
  } cases[] = {
      {"example/t 1.0.0", "1.2.0", true},
      {"example/t 2.0.0", "2.0.0", true},
      {"example/t 2.9.0", "2.5.0", true},
      {"example/t ~> 2.0", "2.5.0, 2.0.0", true},
      {"example/t > 1.5, < 2.1", "2.0.0, 1.2.0", true},
      {"mirror.example/acme/t ~> 1.0", "1.2.0", true},
      {"", "2.5.0, 2.0.0, 1.2.0", true},
      {"example/t 3.0.0", "2.5.0, 2.0.0, 1.2.0", false},
  };
  for (const auto& [requirement, versions, fits] : cases) {
    EXPECT_EQ(facts.of({"t", requirement}).versions(), versions) << requirement;
    EXPECT_EQ(facts.of({"t", requirement}).fits, fits) << requirement;
  }
  EXPECT_EQ(facts.assuming({{"t", "example/t 1.0.0"}}).find({"t"}, "a")->on_change, Response::replace);
  EXPECT_EQ(facts.find({"t"}, "b"), nullptr);
  EXPECT_EQ(facts.find({"aws_subnet"}, "arn")->role, SchemaRole::computed);
}

TEST(ProviderFacts, AnImportHidesTheBuiltInCatalogueOfItsMajorVersionOnly) {
  const ProviderFacts facts(
      {ProviderFacts::Import{"tfreach-catalogue\t1\thashicorp/tls\t4.0.1\t1\ntls_private_key\ta:oUUn\n", "tls"}});
  EXPECT_EQ(facts.of({"tls_private_key", "hashicorp/tls ~> 4.0"}).versions(), "4.0.1");
  EXPECT_NE(facts.of({"tls_private_key", "hashicorp/tls >= 4.1"}).versions(), "4.0.1");
}

TEST(ProviderFacts, ThatDifferAmongTheVersionsThatFitAreOnlyPossible) {
  const struct {
    const char* older;
    const char* newer;
    std::optional<Response> response;
    SchemaRole role;
  } cases[] = {
      {"a.b:oRRn", "a.b:oRRn", Response::replace, SchemaRole::optional},
      {"a.b:rRR-", "a.b:oUUn", Response::may_replace, SchemaRole::optional},
      {"a.b:oUUn", "a.b:o??n", Response::may_update, SchemaRole::optional},
      {"a.b:c--u", "a.b:bRRd", Response::may_replace, SchemaRole::both},
      {"a:kRRn", "a.b:rUU-", Response::may_replace, SchemaRole::required},
      {"c:oRRn", "a.b:oUUn", Response::update, SchemaRole::optional},
  };
  for (const auto& [older, newer, response, role] : cases) {
    const ProviderFacts facts({catalogue_with("1.0.0", older), catalogue_with("2.0.0", newer)});
    EXPECT_EQ(facts.find({"t"}, "a.b")->on_unknown, response) << older << ' ' << newer;
    EXPECT_EQ(facts.find({"t"}, "a.b")->role, role) << older << ' ' << newer;
  }
}

TEST(ProviderFacts, AreOnlyPossibleWhereAVersionThatFitsLacksTheType) {
  const ProviderFacts facts({ProviderFacts::Import{"tfreach-catalogue\t1\tacme/x\t1.0.0\t2\nx_old\ta:oRRn\n", "1"},
                             {"tfreach-catalogue\t1\tacme/x\t2.0.0\t2\nx_new\ta:oRRn\n", "2"}});
  EXPECT_EQ(facts.find({"x_new", "acme/x >= 1.0"}, "a")->on_change, Response::may_replace);
  EXPECT_EQ(facts.find({"x_new", "acme/x >= 2.0"}, "a")->on_change, Response::replace);
}

TEST(ProviderFacts, ASideEffectOfOneVersionIsNotCertain) {
  const ProviderFacts facts({catalogue_with("1.0.0", "a:oUUn>x,y"), catalogue_with("2.0.0", "a:oUUn>x,z")});
  std::string effects;
  for (const SideEffect& effect : facts.find({"t"}, "a")->side_effects) {
    effects.append(effect.attribute).append(effect.always ? " " : "? ");
  }
  EXPECT_EQ(effects, "x z? y? ");
}

}  // namespace
}  // namespace tfreach
