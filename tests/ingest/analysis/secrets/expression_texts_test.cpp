#include "ingest/analysis/secrets/expression_texts.hpp"

#include <gtest/gtest.h>

#include "tests/support/workspace.hpp"

namespace tfreach::ingest {
namespace {

std::string last_expression(const Workspace& workspace, bool keep_values) {
  return write_arguments(workspace, find_secrets(workspace, keep_values ? Kept::values : Kept::settings))
      .back()
      .expression;
}

TEST(ExpressionTexts, KeepIdentifiersByDefaultAndAllButSecretsWithValues) {
  struct Case {
    std::string header;
    std::string body;
    const char* by_default;
    const char* with_values;
  };
  const std::string resource = R"(resource "a_b" "c")";
  const Case cases[] = {
      {resource, R"(name = "orders")", R"("orders")", R"("orders")"},
      {resource, R"(engine = "postgres")", R"("***")", R"("postgres")"},
      {resource, R"(engine = "pg-${var.v}")", R"("***${var.v}")", R"("pg-${var.v}")"},
      {resource, "password = 12", "***", "***"},
      {resource, "credentials {\n name = \"ab\"\n}", R"("***")", R"("***")"},
      {resource, "env {\n name = \"DB_PASSWORD\"\n value = \"ab\"\n}", R"("***")", R"("***")"},
      {resource, "password = \"plum-tree\"\n name = \"plum-tree\"", R"("***")", R"("***")"},
      {resource, "connection {\n host = \"ab\"\n}", R"("***")", R"("***")"},
      {resource, R"(depends_on = [a_b.d["k"]])", R"([a_b.d["k"]])", R"([a_b.d["k"]])"},
      {R"(provider "a")", R"(name = "ab")", R"("***")", R"("***")"},
      {R"(variable "bucket_name")", R"(default = "ab")", R"("ab")", R"("ab")"},
      {R"(module "m")", R"(source = "git::https://me:ab@example.com/m?ref=1")", R"("git::https://example.com/m?ref=1")",
       R"("git::https://example.com/m?ref=1")"},
  };
  for (const Case& one : cases) {
    const Workspace workspace = test::TestWorkspace{one.header + " {\n" + one.body + "\n}"}.read();
    EXPECT_EQ(last_expression(workspace, false), one.by_default) << one.body;
    EXPECT_EQ(last_expression(workspace, true), one.with_values) << one.body;
  }
}

}  // namespace
}  // namespace tfreach::ingest
