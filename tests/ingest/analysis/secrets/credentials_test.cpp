#include "ingest/analysis/secrets/credentials.hpp"

#include <gtest/gtest.h>

#include "ingest/analysis/secrets/free_text.hpp"
#include "ingest/analysis/secrets/secret_values.hpp"

namespace tfreach::ingest {
namespace {

std::string without_shapes(std::string_view text) { return mask_spans(text, find_credentials(text)); }

TEST(Credentials, AreFoundInConnectionStringsWebhooksAndDocuments) {
  const std::pair<const char*, const char*> cases[] = {
      {"postgres://app:p@ss/w?rd@db:5432/orders", "postgres://app:***@db:5432/orders"},
      {"amqps://app:$3cret@mq1,amqps://app:plum@mq2/", "amqps://app:***@mq1,amqps://app:***@mq2/"},
      {"redis://:plum@cache:6379", "redis://:***@cache:6379"},
      {"rediss://plum@cache", "rediss://***@cache"},
      {"cache:6380,password=plum,ssl=True", "cache:6380,password=***"},
      {"jdbc:mysql://db:3306/a?user=a@b&password=plum", "jdbc:mysql://db:3306/a?user=a@b&password=***"},
      {"Server=db;Password = plum tree;Port=1", "Server=db;Password = ***;Port=1"},
      {"Driver={x};PWD={plum;tree};UID=a", "Driver={x};PWD={***};UID=a"},
      {"host=db password='plum tree' dbname=a", "host=db password='***' dbname=a"},
      {"app:pl/um@tcp(db:3306)/orders", "app:***@tcp(db:3306)/orders"},
      {"app:plum@/orders", "app:***@/orders"},
      {"app:plum@db.example.com:5432/orders", "app:***@db.example.com:5432/orders"},
      {"AccountName=a;AccountKey=plum==;X=y", "AccountName=a;AccountKey=***;X=y"},
      {"SharedAccessKeyName=a;SharedAccessKey=plum", "SharedAccessKeyName=a;SharedAccessKey=***"},
      {"?sv=2022&sig=plum%3D&sp=r", "?sv=2022&sig=***&sp=r"},
      {"jdbc:oracle:thin:scott/tiger@orcl", "jdbc:oracle:thin:scott/***@orcl"},
      {"scott/tiger@//db/orders", "scott/***@//db/orders"},
      {"scott/tiger@db.example.com:1521/orders", "scott/***@db.example.com:1521/orders"},
      {"https://events.pagerduty.com/integration/plum-TREE/enqueue",
       "https://events.pagerduty.com/integration/***/enqueue"},
      {"https://example.com/a/0123456789abcdef0123", "https://example.com/a/***"},
      {"https://example.com/api?code=plum-tree&v=1", "https://example.com/api?code=***&v=1"},
      {R"({"a": "{\"DBPASS\": \"plum\"}"})", R"({"a": "{\"DBPASS\": \"***\"}"})"},
      {"db:\n  password: plum tree\n  port: 1", "db:\n  password: ***\n  port: 1"},
      {"<db><password>plum</password></db>", "<db><password>***</password></db>"},
      {"run --db-password plum -v", "run --db-password *** -v"},
      {"curl -H 'X-Api-Key: plum' x", "curl -H 'X-Api-Key: ***' x"},
      {"authorization: basic cGx1bTp0cmVl", "authorization: basic ***"},
      {"5W87tTkjabZGjnRKsdoHiw==", "***=="},
  };
  for (const auto& [text, masked] : cases) EXPECT_EQ(without_shapes(text), masked);
}

TEST(Credentials, AreNotSeenInIdentifiersOrPlaceholders) {
  for (const char* text : {
           "https://oidc.eks.eu-west-2.amazonaws.com/id/EXAMPLED539D4633E53DE1B71EXAMPLE",
           "https://sts.windows.net/eee90ab7-1dbd-4e71-acfd-0c9a0fc0cdf6/",
           "https://example.com:8443/users/me@example.com",
           "https://example.com/webhooks/github",
           "abfss://data@lake.dfs.core.windows.net/",
           "acme/roles/viewer/user:me@example.com",
           "admins/me@example.com",
           "actions/checkout@main",
           "library/nginx@sha256:1234abcd",
           "postgres://app:${password}@db",
           "export TOKEN=$TOKEN",
           R"({"secret": "arn:aws:secretsmanager:eu-west-2:123456789012:secret:db"})",
           "Password: must be longer.",
       }) {
    EXPECT_EQ(without_shapes(text), text);
  }
}

TEST(FreeText, IsSuspectUnlessEveryWordIsOrdinary) {
  for (const char* text : {"mysql -uroot -pplum", "curl -u me:plum x", R"(<add key="ApiKey" value="plum"/>)",
                           "kind: Secret\ndata:\n  a: plum", R"({"kind": "Secret", "data": {"a": "plum"}})",
                           R"([{"name": "Authorization", "value": "Plum-1"}])", "./setup Plum-tree", "scott/tiger@orcl",
                           "a8f3k2m9x7q1w5z4"}) {
    EXPECT_TRUE(may_hold_secret("text", text)) << text;
  }
  for (const char* text : {"db.t3.micro", "token-service", "Managed by Terraform", "echo hello > /etc/motd",
                           "rate(5 minutes)", R"({"Action": "secretsmanager:GetSecretValue", "Resource": "*"})"}) {
    EXPECT_FALSE(may_hold_secret("text", text)) << text;
  }
  EXPECT_TRUE(may_hold_secret("headers.X-Verify", "Plum-1"));
  EXPECT_FALSE(may_hold_secret("authorization", "AWS_IAM"));
}

}  // namespace
}  // namespace tfreach::ingest
