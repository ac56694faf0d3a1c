#include <gtest/gtest.h>

#include <utility>
#include <vector>

#include "ingest/language/evaluation/naming.hpp"
#include "ingest/language/hcl/parser.hpp"
#include "tests/support/expressions.hpp"

// Each result without a `?` or a vague type is what `terraform console` gives.
namespace tfreach::test {
namespace {

void expect_values(const std::vector<std::pair<const char*, const char*>>& cases) {
  for (const auto& [expression, result] : cases) EXPECT_EQ(typed_value_of(expression), result) << expression;
}

TEST(Types, AConditionalUnifiesItsArms) {
  expect_values({
      {R"(true ? 1 : "x")", R"(string "1")"},
      {R"(true ? null : "x")", "string null"},
      {R"(true ? [] : ["x"])", "list(string) []"},
      {R"(true ? [1] : ["x"])", R"(tuple([string]) ["1"])"},
      {R"(true ? ["b", "a", "b"] : toset(["c"]))", R"(set(string) ["a","b"])"},
      {R"(true ? toset(["a"]) : tolist(["b"]))", R"(list(string) ["a"])"},
      {R"(true ? toset(["a"]) : tolist([1]))", "error"},
      {R"(true ? {a = 1} : {b = "x"})", R"(map(string) {a="1"})"},
      {R"(true ? {a = [1]} : {a = []})", "object({a=list(number)}) {a=[1]}"},
      {R"(true ? 1 : [][0])", "number 1"},
      {R"(true ? 1 : "x${[][0]}")", R"(string "1")"},
      {R"(true ? 1 : false)", "error"},
      {R"(can(true ? "x" : []))", "bool false"},
      {R"(null ? 1 : 2)", "error"},
  });
}

TEST(Types, EqualityConvertsNothing) {
  expect_values({
      {R"(1 == "1")", "bool false"},
      {R"(tolist([]) == [])", "bool false"},
      {R"(tomap({a = 1}) == {a = 1})", "bool false"},
      {R"({a = [1, null]} == {a = [1, null]})", "bool true"},
      {R"(toset([2, 1]) == toset([1, 2, 1]))", "bool true"},
      {R"(tostring(null) == tonumber(null))", "bool true"},
      {R"(0.1 + 0.2 == 0.3)", "bool true"},
      {R"("e\u0301" == "\u00e9")", "bool true"},
  });
}

TEST(Types, OperatorsConvertOrFail) {
  expect_values({
      {R"("2" * 1.5)", "number 3"},
      {R"(-7 % 3)", "number -1"},
      {R"(7.5 % 2)", "number 1.5"},
      {R"(1 / 0 > 1e400)", "bool true"},
      {R"(0 / 0)", "error"},
      {R"(1 + null)", "error"},
      {R"("1" && true)", "bool true"},
      {R"(false && [][0])", "bool false"},
      {R"(false && "x")", "error"},
      {R"(null && true)", "bool false"},
      {R"(null || false)", "error"},
      {R"(["a"][0.5])", "error"},
      {R"(toset(["a"])[0])", "error"},
      {R"((true ? null : tolist([1]))[*])", "error"},
      {R"(toset([1])[*])", "list(number) [1]"},
      {R"({for x in [1, 1] : x => x})", "error"},
      {R"({for x in [1, 1] : x => x...})", "object({1=tuple([number,number])}) {1=[1,1]}"},
      {R"({(null) = 1})", "error"},
  });
}

TEST(Types, CollectionsHaveOneTypeOfElement) {
  expect_values({
      {R"(tolist([1, "a", null]))", R"(list(string) ["1","a",null])"},
      {R"(tolist([1, true]))", "error"},
      {R"(tolist([{a = 1}, null]))", "error"},
      {R"(tolist([{a = 1}, {b = "x"}]))", R"(list(map(string)) [{a="1"},{b="x"}])"},
      {R"(tomap({a = [], b = [1]}))", "map(list(number)) {a=[],b=[1]}"},
      {R"(toset([10, null, 9]))", "set(number) [9,10,null]"},
      {R"(toset([[9], [10]]))", "set(tuple([number])) [[10],[9]]"},
      {R"(concat(tolist([1]), tolist(["a"])))", R"(list(string) ["1","a"])"},
      {R"(concat(tolist([1]), ["a"]))", R"(tuple([number,string]) [1,"a"])"},
      {R"(merge(tomap({a = 1}), tomap({b = 2})))", "map(number) {a=1,b=2}"},
      {R"(merge(tomap({a = 1}), null))", "object({a=number}) {a=1}"},
      {R"(lookup(tomap({a = 1}), "a", "x"))", "error"},
      {R"(lookup({a = 1}, "b", "x"))", R"(string "x")"},
      {R"(coalesce(null, "", 1))", R"(string "1")"},
      {R"(coalescelist([], null))", "error"},
      {R"(setunion([], [1], ["1", "a"]))", R"(set(string) ["1","a"])"},
      {R"(setproduct([1, "a"], [true]))", R"(list(tuple([string,bool])) [["1",true],["a",true]])"},
      {R"(zipmap([1], tolist([2])))", "map(number) {1=2}"},
      {R"(contains([1], "1"))", "bool false"},
      {R"(jsondecode(jsonencode(toset([1]))))", "tuple([number]) [1]"},
      {R"(convert({a = 1, b = 2}, object({a = string, c = optional(bool)})))",
       R"(object({a=string,c=bool}) {a="1",c=null})"},
  });
}

TEST(Types, TheCoreNamespaceChangesNoFunction) {
  expect_values({
      {R"(core::try({}.a, "y"))", R"(string "y")"},
      {R"(core::can([][0]))", "bool false"},
      {R"(core::upper("a"))", R"(string "A")"},
  });
}

TEST(Fingerprints, TellTheVariablesOfALoopApartButNotItsLayout) {
  const auto of = [](const char* source) { return ingest::fingerprint_of(hcl::parse_expression(source)); };
  EXPECT_NE(of("[for k, v in m : k]"), of("[for v, k in m : k]"));
  EXPECT_EQ(of("[for k, v in m : k]"), of("[ for k,v in m:\nk ]"));
}

TEST(Types, WhatIsNotKnownIsNotGuessed) {
  expect_values({
      {R"(true ? 1 : var.x)", "unsure 1"},
      {R"((true ? 1 : var.x) == "1")", "bool ?"},
      {R"((true ? 1 : var.x) == "2")", "bool false"},
      {R"(true ? "a" : var.x)", R"(string "a")"},
      {R"(true ? [] : var.x)", "sequence []"},
      {R"(tostring(var.x) == 1)", "bool false"},
      {R"("${var.x}-a" != "")", "bool true"},
      {R"(length(toset(["a", var.x])) > 0)", "bool true"},
      {R"(length(toset(["a", var.x])))", "number ?"},
      {R"(contains([var.x, "a"], "a"))", "bool true"},
  });
}

}  // namespace
}  // namespace tfreach::test
