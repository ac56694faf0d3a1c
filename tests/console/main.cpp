// Evaluates the expression on each line of standard input, with the files of the current directory. It prints a line of
// JSON for each: `"error"`, `"opaque"`, or the type and the value as `[TYPE, JSON]`. A line `?NAME` asks whether there
// is such a function. The argument, if any, is the version of Terraform to follow.
#include <iostream>
#include <string>

#include "ingest/language/evaluation/evaluator.hpp"
#include "ingest/language/evaluation/templates.hpp"
#include "ingest/language/functions/json_text.hpp"
#include "ingest/language/hcl/parser.hpp"
#include "ingest/read/source/checkout_files.hpp"
#include "schema/json_writer.hpp"

namespace tfreach::ingest {
namespace {

std::string json_or_infinite(const Value& value) {
  try {
    return encode_json(value);
  } catch (const InvalidCall&) {
    return "infinite";
  }
}

std::string answer(const std::string& line, const Dialect& dialect, DataFiles& files) {
  constexpr std::size_t kSteps = 5'000'000;
  if (line.starts_with('?')) return find_any_function(line.substr(1)) != nullptr ? "true" : "false";
  const hcl::Expr expr = hcl::parse_expression(line);
  EvaluationContext context{.dialect = dialect, .steps_left = kSteps, .files = &files};
  Scope scope{.directory = "."};
  try {
    const Value value = Evaluator(context, scope).evaluate(expr);
    if (value.is(Value::Kind::error)) return R"("error")";
    return value.is_concrete() ? json_strings({to_string(value.type()), json_or_infinite(value)}) : R"("opaque")";
  } catch (const TooMuchWork&) {
    return R"("opaque")";
  }
}

}  // namespace
}  // namespace tfreach::ingest

// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int count, char** words) {
  using namespace tfreach::ingest;
  const Dialect dialect = count > 1 ? Dialect::of_version(words[1]) : Dialect();
  CheckoutFiles files(Checkout(".", "", {.modules = {{.location = {"", "."}}}}));
  for (std::string line; std::getline(std::cin, line);) std::cout << answer(line, dialect, files) << '\n' << std::flush;
}
