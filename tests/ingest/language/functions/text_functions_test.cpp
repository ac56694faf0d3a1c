// The expected results are those of `terraform console`, as JSON.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "ingest/language/evaluation/evaluator.hpp"
#include "ingest/language/functions/json_text.hpp"
#include "ingest/language/hcl/parser.hpp"

namespace tfreach::ingest {
namespace {

void expect_results(const std::vector<std::pair<std::string, std::string>>& calls) {
  for (const auto& [call, expected] : calls) {
    const hcl::Expr expr = hcl::parse_expression(call);
    EvaluationContext context{.steps_left = 100'000};
    Scope scope;
    const Value value = Evaluator(context, scope).evaluate(expr);
    EXPECT_EQ(value.is(Value::Kind::error) ? "error"
              : value.is_concrete()        ? encode_json(value)
                                           : "opaque",
              expected)
        << call;
  }
}

TEST(TextFunctions, TextIsCountedInGraphemes) {
  expect_results({
      {R"(substr("e\u0301🇩🇪x", 1, 1))", R"("🇩🇪")"},
      {R"(strrev("a🇩🇪b"))", R"("b🇩🇪a")"},
      {R"(substr("hello", -3, 0))", R"("llo")"},
      {R"(upper("straße é"))", R"("STRAßE É")"},
      {R"(title("foo-bar baz_qux"))", R"("Foo-Bar Baz_qux")"},
      {R"(trimspace("\u00a0 a\n"))", R"("a")"},
      {R"(split("", "aé"))", R"(["a","é"])"},
      {R"(chomp("a\r\n\n"))", R"("a")"},
      {R"(indent(2, "a\nb"))", R"("a\n  b")"},
      {R"(join(",", ["a", null]))", "error"},
  });
}

TEST(TextFunctions, Base64MayHaveLineEndsAndPaddingAtItsEnd) {
  expect_results({
      {R"(base64decode("Pz8/\r\nfn5+YQ=\n=\n"))", R"("???~~~a")"},
      {R"(base64decode("YQ==YQ=="))", "error"},
      {R"(base64decode("Y==="))", "error"},
      {R"(base64decode("YWJj YWJ"))", "error"},
      {R"(base64decode("YQ"))", "error"},
  });
}

TEST(TextFunctions, FormatHasEveryVerb) {
  expect_results({
      {R"(format("%05.1f|%-4d|%#x|%e", 2.25, 7, 255, 1234.5))", R"("002.2|7   |0xff|1.234500e+03")"},
      {R"(format("%[2]s %[1]q %v %t", "a", "b", "true"))", R"("b \"a\" b true")"},
      {R"(format("%v %#v", 1e21, {a = [1]}))", R"("1e+21 {\"a\":[1]}")"},
      {R"(format("%3s|%.1s", "é", "🇩🇪x"))", R"("  é|🇩🇪")"},
      {R"(format("%d", 1.5))", "error"},
      {R"(format("%s", "a", "b"))", "error"},
      {R"(formatlist("%s-%02d", "a", [1, 2]))", R"(["a-01","a-02"])"},
      {R"(formatlist("%s%s", ["a"], ["b", "c"]))", "error"},
  });
}

TEST(TextFunctions, PatternsMatchAsGoDoes) {
  expect_results({
      {R"(regex("(?<name>[a-z]+)-(?P<n>\\d)?", "web-"))", R"({"n":null,"name":"web"})"},
      {R"(regexall("a*", "baab"))", R"(["","aa",""])"},
      {R"(replace("eu-west-2", "/(\\w+)-(\\w)\\w*/", "$1$2"))", R"("euw-2")"},
      {R"(regex("(", "a"))", "error"},
      {R"x(regex("(a)(?P<b>b)", "ab"))x", "error"},
  });
}

TEST(TextFunctions, EncodingsAreExact) {
  expect_results({
      {R"(jsonencode({b = "<é>", a = [1.50, null]}))", R"("{\"a\":[1.5,null],\"b\":\"\\u003cé\\u003e\"}")"},
      {R"(jsondecode("{\"n\": 12345678901234567890123}"))", R"({"n":12345678901234567890123})"},
      {R"(jsondecode("[1,]"))", "error"},
      {R"(yamlencode({a = ["x\ny", 1], b = {}}))", R"("\"a\":\n- |-\n  x\n  y\n- 1\n\"b\": {}\n")"},
      {"yamlencode(1)", R"("1\n...\n")"},
      {R"(yamldecode("a: &x {p: no, q: 010}\nb: {<<: *x, q: 2001-02-03}"))",
       R"({"a":{"p":false,"q":10},"b":{"p":false,"q":"2001-02-03T00:00:00Z"}})"},
      {R"(yamldecode(""))", "error"},
      {R"(yamldecode("a: !Ref b"))", "error"},
      {R"(csvdecode("a,b\r\n1,\"x,\"\"y\"\"\"\n\n"))", R"([{"a":"1","b":"x,\"y\""}])"},
      {R"(csvdecode("a,b\n1"))", "error"},
      {R"(base64decode("aG\nk="))", R"("hi")"},
      {R"(base64decode("/w=="))", "error"},
      {R"(textencodebase64("é", "UTF-16LE"))", R"("6QA=")"},
      {R"(urlencode("a b/é~"))", R"("a+b%2F%C3%A9~")"},
  });
}

TEST(TextFunctions, HashesAreExact) {
  expect_results({
      {R"(md5("a"))", R"("0cc175b9c0f1b6a831c399e269772661")"},
      {R"(base64sha256("a"))", R"("ypeBEsobvcr6wjGzmiPcTaeG7/gUfE5yuYB3ha/uSLs=")"},
      {R"(uuidv5("dns", "example.com"))", R"("cfbff0d1-9375-5685-968c-48ce8b15ae17")"},
  });
}

TEST(TextFunctions, TimesKeepTheirZones) {
  expect_results({
      {R"(formatdate("EEE, D MMM YY 'at' H:mmaa ZZZ", "2024-02-29T13:05:00+05:30"))",
       R"("Thu, 29 Feb 24 at 1:05pm +0530")"},
      {R"(timeadd("2023-12-31T23:00:00-08:00", "1.5h"))", R"("2024-01-01T00:30:00-08:00")"},
      {R"(timeadd("2023-12-31T23:00:00Z", "1d"))", "error"},
      {R"(timecmp("2024-01-01T01:00:00+01:00", "2024-01-01T00:00:00Z"))", "0"},
  });
}

TEST(TextFunctions, NetworksAreOfBothFamilies) {
  expect_results({
      {R"(cidrsubnet("fd00::/56", 8, 255))", R"("fd00:0:0:ff::/64")"},
      {R"(cidrsubnets("10.1.0.0/16", 4, 8, 4))", R"(["10.1.0.0/20","10.1.16.0/24","10.1.32.0/20"])"},
      {R"(cidrhost("010.0.0.0/24", -2))", R"("10.0.0.254")"},
      {R"(cidrnetmask("172.16.0.0/12"))", R"("255.240.0.0")"},
      {R"(cidrsubnet("10.0.0.0/24", 2, 4))", "error"},
  });
}

TEST(TextFunctions, NumbersRoundAsGoDoes) {
  expect_results({
      {"log(3, 1 / 3)", "-0.9999999999999998"},
      {"pow(1 / 3, -7)", "2187.0000000000005"},
      {R"(parseint("-zZ", 62))", "-2231"},
      {"range(1, 0, -0.25)", "[1,0.75,0.5,0.25]"},
      {"signum(0.5)", "error"},
  });
}

TEST(TextFunctions, CollectionsFollowTerraformInOddCases) {
  expect_results({
      {R"([for one in toset([["a"], ["\u00a0"]]) : one[0] == "a"])", "[false,true]"},
      {R"(tomap({a = null, b = [1], c = [2, 3]}))", "error"},
      {"convert({}, object({a = optional(number, 1)}))", R"({"a":1})"},
      {R"(tomap({a = null, b = [1]}))", R"({"a":null,"b":[1]})"},
  });
}

TEST(TextFunctions, WhatCannotBeHadExactlyIsOpaque) {
  expect_results({
      {R"(base64gzip("a"))", "opaque"},
      {R"(textencodebase64("a", "Shift_JIS"))", "opaque"},
      {R"(pathexpand("~/a"))", "opaque"},
      {R"(file("a.txt"))", "opaque"},
      {"pow(16, 1 / 3)", "opaque"},
      {"timestamp()", "opaque"},
  });
}

TEST(TextFunctions, AHugeResultIsRefused) {
  std::string aliases = R"(a0: &a0 [x, x, x, x, x, x, x, x]\n)";
  for (int level = 1; level < 12; ++level) {
    aliases += fmt::format(R"(a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n)", level, level - 1);
  }
  for (const std::string& call :
       {"yamldecode(\"" + aliases + "\")", "yamldecode(\"" + std::string(5000, '[') + "\")",
        "jsondecode(\"" + std::string(5000, '[') + "\")", std::string(R"(indent(1e12, "a"))")}) {
    EXPECT_THROW(expect_results({{call, ""}}), TooMuchWork) << call.substr(0, 20);
  }
}

}  // namespace
}  // namespace tfreach::ingest
