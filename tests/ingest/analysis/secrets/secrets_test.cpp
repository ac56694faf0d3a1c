#include "ingest/analysis/secrets/secrets.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/workspace.hpp"

namespace tfreach::ingest {
namespace {

using test::TestWorkspace;

TEST(SecretValues, MasksCopiesAndCredentials) {
  SecretValues secrets;
  secrets.add(std::string_view("p@ss \"word\""));
  secrets.add(std::string_view("4711"));
  const std::pair<const char*, const char*> cases[] = {
      {"use p@ss \"word\" here", "use *** here"},
      {R"({"a":"p@ss \"word\""})", R"({"a":"***"})"},
      {"?a=p%40ss+%22word%22", "?a=***"},
      {"4711", "***"},
      {"port-4711-open", "port-4711-open"},
      {"postgres://app:unmarked@db/orders", "postgres://app:***@db/orders"},
      {"subnet-12cdd279303b48bac", "subnet-12cdd279303b48bac"},
  };
  for (const auto& [text, masked] : cases) EXPECT_EQ(secrets.mask(text), masked);
}

TEST(FindSecrets, JudgesAValueByWhereItStands) {
  struct Case {
    const char* name;
    TestWorkspace input;
    bool is_secret;
  };
  const Case cases[] = {
      {"an attribute", {.objects = {{"a_b.c", R"({"note": "plum-tree"})"}}}, false},
      {"a marked attribute", {.objects = {{"a_b.c", R"({"note": "plum-tree"})", R"({"note": true})"}}}, true},
      {"a secret's name", {.objects = {{"a_b.c", R"({"api_token": "plum-tree"})"}}}, true},
      {"a name that points at a secret", {.objects = {{"a_b.c", R"({"token_name": "plum-tree"})"}}}, false},
      {"a generator", {.objects = {{"random_password.c", R"({"result": "plum-tree"})"}}}, true},
      {"an output", {.objects = {{"a_b.c"}}, .outputs = R"({"o": {"value": "plum-tree", "sensitive": true}})"}, true},
      {"a default", {R"(variable "v" { default = "plum-tree" })"}, false},
      {"a sensitive default", {"variable \"v\" {\n default = [\"plum-tree\"]\n sensitive = true\n}"}, true},
      {"a local that is used as one",
       {"locals { a = { b = \"plum-tree\" } }\nresource \"a_b\" \"c\" { password = local.a.b }"},
       true},
      {"a list under a secret's name", {R"(resource "a_b" "c" { secrets = ["plum-tree"] })"}, false},
      {"an input that the module uses as one",
       {.hcl = "module \"m\" {\n source = \"./m\"\n v = \"plum-tree\"\n}",
        .files = {{"m/main.tf", "variable \"v\" {}\nresource \"a_b\" \"c\" { password = var.v }"}}},
       true},
  };
  for (const Case& one : cases) {
    EXPECT_EQ(find_secrets(one.input.read(), Kept::settings).is_secret("plum-tree"), one.is_secret) << one.name;
  }
}

TEST(FindSecrets, JudgesAMarkedValueByWhereItComesFrom) {
  const auto marked = [](const std::string& value) {
    return test::Object{"a_b.marked", R"({"note": )" + value + "}", R"({"note": true})"};
  };
  const auto parameter = [](const std::string& type, const std::string& value, const std::string& name = "/a/b") {
    return test::Object{"data.aws_ssm_parameter.p",
                        fmt::format(R"({{"name": "{}", "type": "{}", "value": "{}"}})", name, type, value),
                        R"({"value": true})"};
  };
  const test::Object queue{"aws_sqs_queue.q", R"({"id": "q", "name": "production-orders", "mode": "standard",
                           "arn": "arn:aws:sqs:eu-west-2:123456789012:production-orders"})"};
  const test::Object marked_name{"a_b.c", R"({"id": "production-web", "name": "production-web"})", R"({"name": true})"};
  const std::string vpc = "vpc-0123456789abcdef0";
  const std::string host = "db.example.com";
  struct Case {
    const char* name;
    TestWorkspace input;
    std::string text;
    bool is_secret;
  };
  const Case cases[] = {
      {"an id", {.objects = {marked('"' + vpc + '"')}}, vpc, false},
      {"a host", {.objects = {parameter("String", host)}}, host, false},
      {"a zone", {.objects = {marked(R"(["eu-west-2a"])")}}, "eu-west-2a", false},
      {"an account", {.objects = {queue, marked("123456789012")}}, "123456789012", false},
      {"an object's name", {.objects = {queue, marked(R"("production-orders")")}}, "production-orders", false},
      {"a word of a name", {.objects = {queue, parameter("String", "production")}}, "production", false},
      {"that word, marked for no known reason", {.objects = {queue, marked(R"("production")")}}, "production", true},
      {"a name that is marked in its object", {.objects = {marked_name}}, "production-web", true},
      {"one that has the mark of a parameter",
       {.objects = {marked_name, parameter("String", "production")}},
       "production-web",
       false},
      {"any other parameter", {.objects = {parameter("String", "plum-tree")}}, "plum-tree", true},
      {"a parameter with a secret's name", {.objects = {parameter("String", host, "/a/password")}}, host, true},
      {"a SecureString", {.objects = {parameter("SecureString", host)}}, host, true},
      {"a SecureString that an object is named after",
       {.objects = {queue, parameter("SecureString", "production-orders")}},
       "production-orders",
       true},
      {"a SecureString that copies an id",
       {.objects = {{"aws_vpc.a", R"({"id": ")" + vpc + "\"}"}, parameter("SecureString", vpc)}},
       vpc,
       false},
      {"a sensitive default", {"variable \"v\" {\n default = \"" + host + "\"\n sensitive = true\n}"}, host, true},
      {"a sensitive variable with no known value",
       {"variable \"v\" { sensitive = true }\nlocals { l = var.v }\nresource \"a_b\" \"marked\" { note = local.l }",
        {marked('"' + host + '"')}},
       host,
       true},
      {"a parameter that a local gathers with such a variable",
       {"variable \"v\" { sensitive = true }\ndata \"aws_ssm_parameter\" \"p\" {}\n"
        "locals { l = [var.v, data.aws_ssm_parameter.p.value] }\nresource \"a_b\" \"marked\" { note = local.l[1] }",
        {marked('"' + host + '"'), parameter("String", host)}},
       host,
       false},
      {"a password in a var file",
       {.hcl = "variable \"v\" {}\nresource \"a_b\" \"c\" { password = var.v }",
        .files = {{"terraform.tfvars", "v = \"plum-tree\""}}},
       "plum-tree",
       true},
      {"a literal in a sensitive output",
       {"output \"o\" {\n value = [\"eu-west-2\"]\n sensitive = true\n}"},
       "eu-west-2",
       false},
      {"a whole resource in a sensitive output",
       {.objects = {queue}, .outputs = R"({"o": {"sensitive": true, "value": )" + queue.values + "}}"},
       "standard",
       false},
      {"what tfe_outputs also gives in clear",
       {.objects = {queue,
                    {"data.tfe_outputs.o",
                     R"({"values": {"a": "production"}, "nonsensitive_values": {"a": "production"}})",
                     R"({"values": true})"}}},
       "production",
       false},
      {"a part of marked JSON", {.objects = {marked(R"("{\"a\": [\"plum-tree\"]}")")}}, "plum-tree", true},
      {"a setting in marked JSON", {.objects = {marked(R"("{\"engine\": \"postgres\"}")")}}, "postgres", false},
      {"the password of a marked URL", {.objects = {marked(R"("pg://a:plum%20tree@db/x")")}}, "plum tree", true},
      {"the host of a marked URL", {.objects = {marked(R"("pg://a:b@db.example.com/x")")}}, host, false},
      {"a payload with no mark",
       {.objects = {{"kubernetes_secret.s", R"({"data": {"a": "plum-tree"}})"}}},
       "plum-tree",
       true},
  };
  for (const Case& one : cases) {
    EXPECT_EQ(find_secrets(one.input.read(), Kept::settings).is_secret(one.text), one.is_secret) << one.name;
  }
}

TEST(SecretValues, MasksDigestsAndBase64) {
  SecretValues secrets;
  secrets.add("Summer2026!");
  const std::pair<const char*, const char*> cases[] = {
      {"e56f3bb5392369b6468e744ab1da078b", "***"},
      {"cacheF1DF71A9D60CD46A2E09691E504C4E09A4DA9A7A", "cache***"},
      {"config-a5c95e88", "config-***"},
      {"subnet-a5c95e88000000000", "subnet-a5c95e88000000000"},
      {"pcleiH2_HApJ_QG87YR9ZKGhNOwqfQkzLIXTYa6w-bg", "***"},
      {"YTpTdW1tZXIyMDI2IQ==", "YTpT***IQ=="},
  };
  for (const auto& [text, masked] : cases) EXPECT_EQ(secrets.mask(text), masked);
}

TEST(SecretNames, GoByWordsAndTheirEndings) {
  for (const char* name : {"DBPASS", "TOKENS", "PGPASSWORD", "apiKeys", "clientsecret", "db_pw", "slack_webhook_url"}) {
    EXPECT_TRUE(is_secret_name(name)) << name;
  }
  for (const char* name : {"bypass", "http_tokens", "secret_arn", "token_ttl", "passthrough", "key", "webhook"}) {
    EXPECT_FALSE(is_secret_name(name)) << name;
  }
}

TEST(MarkedValues, KeepTheirOrigin) {
  const Workspace workspace =
      TestWorkspace{.objects = {{"a_b.c[0]", R"({"env": {"k": "one", "l": "plain"}})", R"({"env": {"k": true}})"}},
                    .outputs = R"({"o": {"value": "two", "sensitive": true}})"}
          .read();
  std::vector<std::string> marks;
  marks.reserve(workspace.marked_values.size());
  for (const MarkedValue& marked : workspace.marked_values) {
    marks.push_back(to_string(marked.origin) + '|' + to_string(marked.path) + '|' + std::string(marked.value.text()));
  }
  EXPECT_THAT(marks, testing::UnorderedElementsAre("a_b.c[0]|env.k|one", "output.o||two"));
}

}  // namespace
}  // namespace tfreach::ingest
