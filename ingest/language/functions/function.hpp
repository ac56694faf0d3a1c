#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/language/evaluation_context.hpp"
#include "ingest/language/value.hpp"

// Terraform's functions, as tables. A row declares the parameters and the result, and `call` does what follows from
// that: it counts and converts the arguments, rejects nulls, and traces the result. So most implementations see only
// concrete values of the right types, and know nothing of traces:
//
//   {.name = "upper", .parameters = {{Type::string()}}, .result = Type::string(), .compute = upper}
namespace tfreach::ingest {

// What an unknown argument does to the result.
enum class OnUnknown : std::uint8_t {
  // The result is wholly unknown if any part of the argument is. It may stay the same when the argument takes another
  // known value, as that of `lower` may. The implementation sees a concrete value.
  derives,
  // The same, but the result differs whenever the argument does, as that of `sha256` or `join` does.
  embeds,
  // The result is made of the argument's elements, which keep their own traces, and is wholly unknown only if the
  // argument is, as that of `reverse` is. The implementation sees a value that is not opaque, though its parts may be.
  rearranges,
  // The implementation sees the argument as it is, opaque or not, and traces the result itself.
  handled,
};

struct Parameter {
  Type type;  // the argument is converted to it, and the call fails where it cannot be
  OnUnknown on_unknown = OnUnknown::derives;
  bool allow_null = false;  // else a null fails the call
  // For a parameter of type `any`. Without this, an unknown argument that has lost its type gives a result with no
  // type and no refinement.
  bool allow_untyped = false;
};

// The converted arguments of one call.
class Arguments : public std::span<const Value> {
 public:
  Arguments(std::span<const Value> values, EvaluationContext& context) : span(values), context_(&context) {}

  EvaluationContext& context() const { return *context_; }
  const Dialect& dialect() const { return context_->dialect; }

 private:
  EvaluationContext* context_;
};

struct Function {
  std::string_view name;
  std::vector<Parameter> parameters;
  std::optional<Parameter> variadic;  // for any number of further arguments
  Type result;                        // `any` where the arguments' values decide, as for `jsondecode`
  // Null where we cannot compute it, so that the result is opaque. It may throw InvalidCall or Unevaluable.
  Value (*compute)(Arguments) = nullptr;
  bool never_null = true;  // Terraform knows that of an unknown result, if the result has a type
  bool impure = false;     // no plan knows the result, as for `timestamp` and `uuid`
  // Gives what is still known of the result when the argument at position `unknown` turns unknown. `left` is what is
  // known of that argument then, or never_null() if only a part of it is unknown. `format`, for example, is known to
  // start with the text before the first verb. Null where `result` and `never_null` say it all.
  Refinement (*refine)(Arguments, std::size_t unknown, const Refinement& left) = nullptr;
};

std::span<const Function> collection_functions();
std::span<const Function> search_functions();
std::span<const Function> set_functions();
std::span<const Function> conversion_functions();  // `tostring`, `tolist`, `sensitive` and their kin
std::span<const Function> string_functions();
std::span<const Function> number_functions();
std::span<const Function> encoding_functions();
std::span<const Function> pattern_functions();
std::span<const Function> format_functions();
std::span<const Function> cryptography_functions();
std::span<const Function> time_functions();
std::span<const Function> network_functions();
std::span<const Function> file_functions();

const Function* find_function(std::string_view name);  // null if no table has it

// The result of a function that is not in the tables may depend on anything that it is given.
Value call(const Function* function, std::span<const Value> arguments, EvaluationContext& context);

// For implementations. `call` catches both.
struct InvalidCall {};  // Terraform would report an error
struct Unevaluable {};  // we cannot tell what Terraform would return

// Each converts as Terraform would, and throws one of the two above where it cannot.
std::string as_text(const Value& value);
Number as_number(const Value& value);
std::int64_t as_integer(const Value& value);
bool as_truth(const Value& value);
const Value& as_sequence(const Value& value);
const Value& as_map(const Value& value);
Value as_type(const Value& value, const Type& type);

}  // namespace tfreach::ingest
