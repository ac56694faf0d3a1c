#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

// Of a reader that renders `t.tpl` with the ids of `a` and `b`.
Snapshot rendering(const std::string& name, const std::string& text, const std::string& result) {
  return TestWorkspace{R"(
    resource "aws_vpc" "a" {}
    resource "aws_vpc" "b" {}
    resource "aws_instance" "reader" {
      user_data = upper(templatefile("${path.module}/t.tpl", { a = aws_vpc.a.id, ids = [aws_vpc.a.id, aws_vpc.b.id] }))
    })",
                       {{"aws_vpc.a", R"({"id": "vpc-1"})"},
                        {"aws_vpc.b", R"({"id": "vpc-2"})"},
                        {"aws_instance.reader", R"({"user_data": ")" + result + "\"}"}},
                       {{name, text}}}
      .snapshot();
}

TEST(Templates, FollowJustTheVariablesThatTheyRead) {
  const std::string from_a = "aws_instance.reader user_data <- aws_vpc.a id lossy";
  const std::string from_b = "aws_instance.reader user_data <- aws_vpc.b id lossy";
  EXPECT_THAT(flows_of(rendering("t.tpl", "x ${ids[1]}", "X VPC-2")), testing::ElementsAre(from_b));
  EXPECT_THAT(flows_of(rendering("t.tpl", "%{ if false }${a}%{ endif }x", "X")), testing::IsEmpty());
  EXPECT_THAT(flows_of(rendering("t.tpl", "%{ for id in ids }${id} %{ endfor }", "VPC-1 VPC-2 ")),
              testing::ElementsAre(from_a, from_b));
}

TEST(Templates, OneThatIsMissingMayReadAllAndIsNamed) {
  const Snapshot snapshot = rendering("other.tpl", "", "X");
  EXPECT_THAT(flows_of(snapshot), testing::ElementsAre(testing::HasSubstr("aws_vpc.a id mentioned"),
                                                       testing::HasSubstr("aws_vpc.b id mentioned")));
  ASSERT_EQ(snapshot.warnings.size(), 1U);
  EXPECT_EQ(snapshot.warnings[0].code, "unread-file");
  EXPECT_THAT(snapshot.warnings[0].message, testing::StartsWith("main.tf:4: aws_instance.reader reads t.tpl, "));
}

TEST(Templates, TextThatIsTriedAsAPathIsNotQuoted) {
  const Snapshot snapshot = rendering("t.tpl", R"(${fileexists("~/wJalrXUtnFEMI/K7MDENG") ? upper(a) : ""})", "X");
  ASSERT_EQ(snapshot.warnings.size(), 1U);
  EXPECT_THAT(snapshot.warnings[0].message, testing::HasSubstr("aws_instance.reader reads a file, "));
}

TEST(Templates, OneThatRendersItselfEnds) {
  EXPECT_THAT(flows_of(rendering("t.tpl", R"(x${templatefile("t.tpl", { a = a })})", "X")),
              testing::ElementsAre(testing::HasSubstr("aws_vpc.a id mentioned")));
}

}  // namespace
}  // namespace tfreach::test
