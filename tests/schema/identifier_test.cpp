#include "schema/identifier.hpp"

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tfreach {
namespace {

TEST(Identifier, HasAShape) {
  const std::pair<std::string_view, Shape> cases[] = {
      {"subnet-12cdd279303b48bac", Shape::prefixed_id},
      {"tgw-attach-12cdd279303b48bac", Shape::prefixed_id},
      {"vpc-1a2b3c4d", Shape::prefixed_id},
      {"db-ABCDEFGHIJKLMNOPQRSTUVW234", Shape::prefixed_id},
      {"vpc-123", Shape::none},
      {"backup-20260131", Shape::none},
      {"company-logs-1a2b3c4d", Shape::none},
      {"EEE90AB7-1dbd-4e71-acfd-0c9a0fc0cdf6", Shape::uuid},
      {"00000000-0000-0000-0000-000000000001", Shape::none},
      {"5577006791947779410", Shape::serial},
      {"123456789012", Shape::none},
      {"Z3GKZC51ZF0DB4", Shape::none},
      {"arn:aws:s3:::logs", Shape::arn},
      {"arn:aws:s3", Shape::none},
      {"projects/shop/global/networks/main", Shape::resource_path},
      {"projects/shop", Shape::none},
      {"/subscriptions/1234/resourceGroups/hub", Shape::resource_path},
      {"ocid1.vcn.oc1.phx.aaaa", Shape::resource_path},
      {"203.0.113.7/32", Shape::public_ip},
      {"172.31.0.4", Shape::private_ip},
      {"10.0.0.0/16", Shape::none},
      {"127.0.0.1", Shape::none},
      {"db.example.com:5432", Shape::host},
      {"app@shop.iam.gserviceaccount.com", Shape::host},
      {"ann@mail.example.com", Shape::none},
      {"ec2.amazonaws.com", Shape::none},
      {"logs.s3.amazonaws.com", Shape::host},
      {"db.t3.micro", Shape::none},
      {"https://example.com/queue", Shape::url},
      {"https://example.com/hook?key=1", Shape::none},
  };
  for (const auto& [value, shape] : cases) EXPECT_EQ(shape_of(value), shape) << value;
  EXPECT_EQ(shape_of("Z3GKZC51ZF0DB4", true), Shape::serial);
}

TEST(Identifier, HasADrawnPartOnlyIfTheCloudChoseIt) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"subnet-12cdd279303b48bac", "12cdd279303b48bac"},
      {"db-ABCDEFGHIJKLMNOPQRSTUVW234", "ABCDEFGHIJKLMNOPQRSTUVW234"},
      {"eee90ab7-1dbd-4e71-acfd-0c9a0fc0cdf6", "eee90ab7-1dbd-4e71-acfd-0c9a0fc0cdf6"},
      {"arn:aws:acm:eu-west-2:1:certificate/eee90ab7-1dbd-4e71-acfd-0c9a0fc0cdf6",
       "eee90ab7-1dbd-4e71-acfd-0c9a0fc0cdf6"},
      {"5577006791947779410", "5577006791947779410"},
      {"backup-20260131", ""},
      {"company-logs-1a2b3c4d", ""},
      {"projects/shop/topics/jobs-1a2b3c4d", ""},
      {"", ""},
  };
  for (const auto& [id, part] : cases) EXPECT_EQ(drawn_part(id), part) << id;
}

TEST(Identifier, HasOneCanonicalSpellingAndMayNameAnAccount) {
  const struct {
    std::string_view value, canonical, account;
  } cases[] = {
      {"arn:aws:s3:::logs/2026/*", "arn:aws:s3:::logs", ""},
      {"arn:aws:logs:eu-west-2:123456789012:log-group:app:*", "arn:aws:logs:eu-west-2:123456789012:log-group:app",
       "123456789012"},
      {"https://www.googleapis.com/compute/v1/projects/shop/global/networks/main", "projects/shop/global/networks/main",
       "shop"},
      {"/subscriptions/1234/resourceGroups/Hub", "/subscriptions/1234/resourcegroups/hub", "1234"},
      {"203.0.113.7/32", "203.0.113.7", ""},
      {"db.example.com:5432", "db.example.com", ""},
  };
  for (const auto& [value, canonical, account] : cases) {
    EXPECT_EQ(canonical_identifier(value, shape_of(value)), canonical);
    EXPECT_EQ(account_of(value, shape_of(value)), account) << value;
  }
}

TEST(Identifier, MayBeHeldInOtherSpellings) {
  const std::vector<std::string> cases[] = {
      {"arn:aws:s3:::logs", "arn:aws:s3:::logs/*", "arn:aws:s3:::logs:*"},
      {"10.0.1.4", "10.0.1.4/32"},
      {"10.0.1.4/32", "10.0.1.4"},
      {"2001:db8::1", "2001:db8::1/128"},
      {"vpc-1a2b3c4d"},
  };
  for (const auto& spellings : cases) EXPECT_EQ(spellings_of(spellings.front()), spellings);
}

TEST(Identifier, IsPickedOutOfText) {
  const std::pair<std::string_view, std::vector<std::string_view>> cases[] = {
      {R"({"Resource":["arn:aws:s3:::logs/*"],"Service":"ec2.amazonaws.com"})", {"arn:aws:s3:::logs"}},
      {"ALARM i-0123456789abcdef0, at 10.0.1.4 (db.example.com)",
       {"i-0123456789abcdef0", "10.0.1.4", "db.example.com"}},
      {"serviceAccount:app@shop.iam.gserviceaccount.com", {"app@shop.iam.gserviceaccount.com"}},
      {"KEY=eee90ab7-1dbd-4e71-acfd-0c9a0fc0cdf6 https://example.com/hook", {}},
  };
  for (const auto& [text, identifiers] : cases) EXPECT_EQ(embedded_identifiers(text), identifiers) << text;
}

TEST(Identifier, IsFoundInsideAToken) {
  using Found = std::vector<std::string_view>;
  EXPECT_EQ(tokens_of("(a-b), \"c.d\"."), (Found{"a-b", "c.d"}));
  EXPECT_EQ(identifiers_within("source:10.0.1.4:443"), Found{"10.0.1.4"});
  EXPECT_EQ(identifiers_within("HighCPU-i-0123456789abcdef0_a"), Found{"i-0123456789abcdef0"});
  EXPECT_EQ(identifiers_within("topic:arn:aws:sns:eu-west-2:1:a"), Found{"arn:aws:sns:eu-west-2:1:a"});
  EXPECT_EQ(identifiers_within("12:30:01"), Found{});
}

TEST(Identifier, LiesInARangeByItsLeadingBits) {
  EXPECT_TRUE(range_has("10.0.16.0/20", "10.0.31.255"));
  EXPECT_FALSE(range_has("10.0.16.0/20", "10.0.32.0"));
  EXPECT_TRUE(range_has("2001:db8:0:100::/56", "2001:db8:0:1ff::1"));
  EXPECT_FALSE(range_has("2001:db8:0:100::/56", "2001:db8:0:200::1"));
  for (const char* range : {"10.0.0.0", "10.0.0.0/33", "::/0", ""}) EXPECT_FALSE(range_has(range, "10.0.0.0")) << range;
}

}  // namespace
}  // namespace tfreach
