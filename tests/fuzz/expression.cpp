// One expression, evaluated with no files around it, which lets the fuzzer get deep into the functions.
#include "ingest/language/evaluation/evaluator.hpp"
#include "ingest/language/hcl/parser.hpp"
#include "tests/fuzz/harness.hpp"

namespace tfreach::fuzz {

void run(std::string_view input) {
  constexpr std::size_t kSteps = 100'000;
  try {
    const hcl::Expr expr = hcl::parse_expression(std::string(input));
    ingest::EvaluationContext context{.steps_left = kSteps};
    ingest::Scope scope;
    to_string(ingest::Evaluator(context, scope).evaluate(expr).type());
  } catch (const hcl::SyntaxError&) {
    return;
  } catch (const ingest::TooMuchWork&) {
    return;
  }
}

}  // namespace tfreach::fuzz
