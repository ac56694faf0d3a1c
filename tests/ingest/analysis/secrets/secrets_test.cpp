#include "ingest/analysis/secrets/secrets.hpp"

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
    EXPECT_EQ(find_secrets(one.input.read(), false).is_secret("plum-tree"), one.is_secret) << one.name;
  }
}

TEST(MarkedValues, KeepTheirOrigin) {
  const Workspace workspace =
      TestWorkspace{.objects = {{"a_b.c[0]", R"({"env": {"k": "one", "l": "plain"}})", R"({"env": {"k": true}})"}},
                    .outputs = R"({"o": {"value": "two", "sensitive": true}})"}
          .read();
  std::vector<std::string> marks;
  for (const MarkedValue& marked : workspace.marked_values) {
    marks.push_back(to_string(marked.origin) + '|' + to_string(marked.path) + '|' + std::string(marked.value.text()));
  }
  EXPECT_THAT(marks, testing::UnorderedElementsAre("a_b.c[0]|env.k|one", "output.o||two"));
}

}  // namespace
}  // namespace tfreach::ingest
