#include "ingest/language/hcl/parser.hpp"

#include <gtest/gtest.h>

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "schema/quoting.hpp"

namespace tfreach::hcl {
namespace {

using Table = std::vector<std::pair<std::string, std::string>>;

// The tree in prefix form.
std::string describe(const Expr& expr) {
  constexpr std::array kNames{"null",  "",       "",      "", "", ".",  "index", "splat",       "item",     "paren",
                              "tuple", "object", "call ", "", "", "if", "for ",  "for-object ", "template", "join"};
  if (expr.kind == ExprKind::string) return quote_hcl(expr.text);
  std::string text = kNames.at(static_cast<std::size_t>(expr.kind));
  text += (expr.key_variable.empty() ? "" : expr.key_variable + ",") + expr.text;
  for (const Expr& operand : expr.operands) text += " " + describe(operand);
  if (expr.ellipsis) text += " ...";
  return expr.operands.empty() ? text : "(" + text + ")";
}

void expect_trees(const Table& table) {
  for (const auto& [text, tree] : table) {
    EXPECT_EQ(describe(*parse_body("x = " + text + "\n").attributes.at(0).expr), tree) << text;
  }
}

std::string error_of(const std::string& text) {
  try {
    parse_body(text);
  } catch (const SyntaxError& error) {
    return std::to_string(error.offset()) + ": " + error.what();
  }
  return "no error";
}

std::string repeat(const std::string& text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

TEST(Parser, Operators) {
  expect_trees({
      {"1 + 2 * 3 - 4", "(- (+ 1 (* 2 3)) 4)"},
      {"a || b && !c == d < e", "(|| a (&& b (== (! c) (< d e))))"},
      {"-a.b % 2", "(% (- (.b a)) 2)"},
      {"a ? b : c ? d : e", "(if a b (if c d e))"},
      {"var.a-b - c", "(- (.a-b var) c)"},
      {"(1.5e-3 >= # why\n null)", "(paren (>= 1.5e-3 null))"},
  });
}

TEST(Parser, Traversals) {
  expect_trees({
      {"t.n.0.id", "(.id (index (.n t) 0))"},
      {"t /* c */ . n [\n\"k\"\n]", "(index (.n t) \"k\")"},
      {"a.*.b.0[1].c", "(.c (index (splat a (index (.b item) 0)) 1))"},
      {"a[*].b[1].c", "(splat a (.c (index (.b item) 1)))"},
      {"a[*].b[*].c", "(splat a (splat (.b item) (.c item)))"},
      {"größe.名前", "(.名前 größe)"},
  });
}

TEST(Parser, CollectionsAndCalls) {
  expect_trees({
      {"[\n1,\n2,\n]", "(tuple 1 2)"},
      {"{ a = 1, (b) : 2\n null = 3\n \"${c}\" = 4 }", "(object \"a\" 1 (paren b) 2 \"null\" 3 (paren c) 4)"},
      {"{ format = 1 }", "(object \"format\" 1)"},
      {"f(a, b...)", "(call f a b ...)"},
      {"provider::p::f(\n1,\n)", "(call provider::p::f 1)"},
      {"core::f(core(1))", "(call f (call core 1))"},
      {"[for v in l : v if v]", "(for v l v v)"},
      {"{\nfor k, v in m :\nk => 1...\nif v\n}", "(for-object k,v m k 1 v ...)"},
  });
}

TEST(Parser, QuotedTemplates) {
  expect_trees({
      {R"("a\n\"\u00e9\U0001F600")", R"("a\n\"é😀")"},
      {R"("e\u0301")", R"("é")"},
      {R"("$${a} %%{b} $ % $$")", R"("$${a} %%{b} $ % $$")"},
      {R"("${a}")", "(paren a)"},
      {R"("${"in${"}"}"}!")", R"((template (template "in" "}") "!"))"},
      {R"("a ${~ b ~} c")", R"((template "a" b "c"))"},
      {R"(" ${~ b}")", R"((template "" b))"},
      {R"("%{ if a }${b}%{ else }c%{ endif }")", R"((template (if a (template b) "c")))"},
      {R"("%{ if a }b%{ endif }")", R"((template (if a "b" "")))"},
      {R"("%{ for k, v in m }${v},%{ endfor }")", R"((template (join (for k,v m (template v ",")))))"},
  });
}

TEST(Parser, Heredocs) {
  expect_trees({
      {"<<X\nX", R"("")"},
      {"<<X\n # \"a\\n\nX more\n  X", R"(" # \"a\\n\nX more\n")"},
      {"<<X\r\na\r\nX\r", R"("a\r\n")"},
      {"<<X\n${a}X\nX", R"((template a "X\n"))"},
      {"<<-X\n    a\n\n  ${b}\n   c\n  X", R"((template "  a\n\n" b "\n c\n"))"},
      {"<<-X\n  a\n${b}\n  X", R"((template "  a\n" b "\n"))"},
      {"<<-X\n  %{ for v in l ~}\n  ${v}\n  %{ endfor ~}\n  X",
       R"((template "" (join (for v l (template "  " v "\n"))) ""))"},
      {"[<<X\na\nX\n, 1]", R"((tuple "a\n" 1))"},
  });
}

TEST(Parser, BlocksKeepLabelsAndPlaces) {
  const std::string text =
      "\xEF\xBB\xBF/* a\nb */\r\nresource t \"n\" {\r\n  a = f(\n1) // c\n  b { c = 1 }\n  d {}\n}";
  const Block block = parse_body(text).blocks.at(0);
  EXPECT_EQ(block.labels, (std::vector<std::string>{"t", "n"}));
  EXPECT_EQ(block.range.line, 3);
  const Range range = block.body.attributes.at(0).expr->range;
  EXPECT_EQ(text.substr(range.begin, range.end - range.begin), "f(\n1)");
  EXPECT_EQ(block.body.blocks.at(0).body.attributes.at(0).range.line, 6);
  EXPECT_EQ(block.body.blocks.at(1).type, "d");
}

TEST(Parser, ErrorsSayWhatAndWhere) {
  const Table table{
      {"a =\n", "3: expected an expression"},
      {"a = 1 b = 2", "6: expected a new line"},
      {"a = 1\na = 2", "6: this argument is already set"},
      {"a = 'b'", "4: strings take double quotes"},
      {"a = \"b\nc\"", "4: this string is not closed on its line"},
      {"a = \"\\d\"", "5: this is not a valid escape: write a backslash twice"},
      {"a = \"\\u12\"", "5: this escape needs 4 hexadecimal digits"},
      {"a = \"\\uD800\"", "5: this escape names no Unicode character"},
      {"a = \"\xFF\"", "5: this is not valid UTF-8"},
      {"a = \"${b c}\"", "9: expected `}` to close the interpolation"},
      {"a = \"%{ if b }\"", "5: this `if` has no `endif`"},
      {"a = \"%{ endfor }\"", "5: this directive closes nothing"},
      {"a = <<X\nb\n", "4: this heredoc is never closed"},
      {"a = <<X b\nX\n", "4: a heredoc's marker must follow `<<` directly and end its line"},
      {"a = 1.2.3", "4: this is not a valid number"},
      {"a = b.0.0", "6: indexes after dots cannot be chained: use brackets"},
      {"a = b.*.c.*", "10: expected an attribute's name after `.`"},
      {"a = [1 2]", "7: expected `,` or `]` after an element"},
      {"a = { b = 1 c = 2 }", "12: expected `,` or a new line after a value"},
      {"a = f(b..., c)", "10: expected `)` after `...`"},
      {"a = b ? c\n: d", "9: expected `:` between the arms of a conditional"},
      {"a = [for b of c : b]", "11: expected `in` after the variables of a `for`"},
      {"a {\n", "2: this block is never closed"},
      {"a { b = 1, c = 2 }", "9: expected `}` here: a block on one line holds one argument and no blocks"},
      {"a \"${b}\" {}", "2: a block's label cannot be a template"},
      {"a\n", "1: expected `=`, a block's label or `{`"},
      {"}", "0: this brace closes nothing"},
      {"/* a", "0: this comment is never closed"},
  };
  for (const auto& [text, message] : table) EXPECT_EQ(error_of(text), message) << text;
}

TEST(Parser, EveryWayToNestIsLimited) {
  for (const char* unit : {"(", "[", "{a=", "f(", "!", "\"${", "a+", "a.", "a[*].", "a?b:", "a[", "a||b&&("}) {
    EXPECT_NE(error_of("x = " + repeat(unit, 100000) + "a").find("limit of 256"), std::string::npos) << unit;
  }
  EXPECT_NE(error_of(repeat("a {\n", 100000)).find("limit of 256"), std::string::npos);
  EXPECT_NE(error_of("x = \"" + repeat("%{if a}", 100000) + "\"").find("limit of 256"), std::string::npos);
  EXPECT_EQ(error_of("x = " + repeat("[", 200) + repeat("]", 200)), "no error");
}

}  // namespace
}  // namespace tfreach::hcl
