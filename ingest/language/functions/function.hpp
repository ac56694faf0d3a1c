#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "ingest/language/value.hpp"

// Terraform's functions, as tables: a row says how unknown values pass through one, and how to compute it.
namespace tfreach::ingest {

using Arguments = std::span<const Value>;

enum class Passing {
  selects,  // the result is made of parts of the arguments, and the implementation traces each
  embeds,   // unknown if any part of any argument is, and differs whenever one does
  derives,  // unknown if any part of any argument is, but may stay the same when one differs
};

struct Function {
  std::string_view name;
  std::size_t required = 1;  // the least number of arguments
  Passing passing = Passing::derives;
  // Null where only how values pass matters. Unless it `selects`, it sees only concrete arguments.
  Value (*compute)(Arguments) = nullptr;
};

std::span<const Function> collection_functions();
std::span<const Function> set_functions();
std::span<const Function> string_functions();
std::span<const Function> number_functions();
std::span<const Function> encoding_functions();

const Function* find_function(std::string_view name);

// The result of a function that is not in the tables may depend on anything that it is given.
Value call(const Function* function, Arguments arguments);

// For implementations. `call` catches both.
struct InvalidCall {};  // Terraform would report an error
struct Unevaluable {};  // we cannot tell what Terraform would return

// Each converts as Terraform would, and throws one of the two above where it cannot.
std::string as_text(const Value& value);
double as_number(const Value& value);
std::int64_t as_integer(const Value& value);
bool as_truth(const Value& value);
const Value& as_sequence(const Value& value);
const Value& as_map(const Value& value);

}  // namespace tfreach::ingest
