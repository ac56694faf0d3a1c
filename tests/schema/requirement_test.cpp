#include "schema/requirement.hpp"

#include <gtest/gtest.h>

#include <string>

namespace tfreach {
namespace {

TEST(Requirement, AdmitsTheMajorVersionsThatItsConstraintsReach) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "4567"},         {"5.31.0", "5"},          {"= 6.0.0-beta1", "6"},  {"~> 5", "5"},
      {"~> 5.9", "5"},      {"~>5.9.1", "5"},         {">= 5.0", "567"},       {"> 5.100.0", "567"},
      {">= 5, < 7", "56"},  {"<= 6.0.0", "456"},      {"< 6.0.1", "456"},      {"!= 5.1.0, < 6", "45"},
      {"~> 5.0, >= 6", ""}, {"~> 5.1.0, >= 5.2", ""}, {"latest, v6.1.0", "6"}, {">= 99999999999999", "4567"},
  };
  for (const auto& [constraints, expected] : cases) {
    std::string admitted;
    for (int major = 4; major <= 7; ++major) {
      if (Requirement{"", constraints}.admits_major(major)) admitted += std::to_string(major);
    }
    EXPECT_EQ(admitted, expected) << constraints;
  }
}

TEST(Requirement, NamesASourceAsCataloguesDo) {
  const std::pair<const char*, const char*> cases[] = {
      {"aws", "hashicorp/aws"},
      {"registry.terraform.io/-/aws", "hashicorp/aws"},
      {"registry.opentofu.org/DataDog/datadog", "datadog/datadog"},
      {"terraform.io/builtin/terraform", "builtin/terraform"},
      {"tf.example.com/acme/aws", "tf.example.com/acme/aws"},
  };
  for (const auto& [written, expected] : cases) EXPECT_EQ(short_source(written), expected);
}

}  // namespace
}  // namespace tfreach
