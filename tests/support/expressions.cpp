#include "tests/support/expressions.hpp"

#include <fmt/format.h>

#include <map>
#include <vector>

#include "ingest/language/evaluation/evaluator.hpp"
#include "ingest/language/hcl/parser.hpp"
#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

std::string printed_value(const ingest::Value& value) {
  using Kind = ingest::Value::Kind;
  if (value.is(Kind::string)) return '"' + value.text() + '"';
  if (!value.is_collection()) return text_of(value).value_or(value.is(Kind::null) ? "null" : "?");
  std::vector<std::string> parts;
  parts.reserve(value.length());
  for (std::size_t index = 0; index < value.length(); ++index)
    parts.push_back((value.is_sequence() ? "" : std::string(value.key(index)) + '=') + printed_value(value.at(index)));
  return value.is_sequence() ? fmt::format("[{}]", fmt::join(parts, ","))
                             : fmt::format("{{{}}}", fmt::join(parts, ","));
}

}  // namespace

std::string typed_value_of(std::string_view expression) {
  const hcl::Expr expr = hcl::parse_expression(std::string(expression));
  ingest::EvaluationContext context{.steps_left = ingest::kMaxValueSize};
  ingest::Scope scope;
  const ingest::Value value = ingest::Evaluator(context, scope).evaluate(expr);
  return value.is(ingest::Value::Kind::error) ? "error" : to_string(value.type()) + ' ' + printed_value(value);
}

std::string unknown_with(std::string_view expression, const std::string& terraform_version) {
  constexpr std::string_view kPrefix = "terraform_data.";
  std::string read;
  for (const char letter : expression) read += letter == '@' ? kPrefix : std::string_view(&letter, 1);
  TestWorkspace input{.hcl = fmt::format("output \"x\" {{ value = {} }}\n", read),
                      .terraform_version = terraform_version};
  for (const std::string name : {"a", "b"}) {
    input.hcl += R"(resource "terraform_data" ")" + name + R"(" {
      input = { text = "p", on = true, list = tolist(["p"]), tuple = ["p"], set = toset(["p"]), map = tomap({ k = "p" }) }
    }
)";
    constexpr std::string_view kValue =
        R"({"text": "p", "on": true, "list": ["p"], "tuple": ["p"], "set": ["p"], "map": {"k": "p"}})";
    input.objects.push_back(
        {"terraform_data." + name, fmt::format(R"({{"id": "id-{0}", "input": {1}, "output": {1}}})", name, kValue)});
  }
  std::map<std::string, bool> is_sure;
  for (const std::string& flow : flows_of(input.snapshot())) {
    const std::size_t begin = flow.find(kPrefix) + kPrefix.size();
    std::string attribute = flow.substr(begin, flow.find(' ', begin + 2) - begin);
    attribute[1] = '.';
    is_sure[attribute] |= flow.find("mentioned") == std::string::npos;
  }
  std::vector<std::string> words;
  words.reserve(is_sure.size());
  for (const auto& [attribute, sure] : is_sure) words.push_back(attribute + (sure ? "" : "?"));
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace tfreach::test
