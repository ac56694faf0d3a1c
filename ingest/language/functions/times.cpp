// Dates and times.
#include "ingest/language/text/times.hpp"

#include <tuple>
#include <vector>

#include "ingest/language/functions/text_values.hpp"

namespace tfreach::ingest {
namespace {

text::ZonedTime as_time(const Value& value, text::Strictness strictness = text::Strictness::strict) {
  return required(text::parse_rfc3339(value.text(), strictness));
}

Value formatdate(Arguments args) {
  return Value::string(required(text::format_date(args[0].text(), as_time(args[1]))));
}

Value timeadd(Arguments args) {
  const auto duration = required(text::parse_go_duration(args[1].text()));
  return Value::string(text::format_rfc3339(text::add(as_time(args[0]), duration)));
}

Value timecmp(Arguments args) {
  const text::ZonedTime a = as_time(args[0], text::Strictness::lenient);
  const text::ZonedTime b = as_time(args[1], text::Strictness::lenient);
  const auto order = std::tie(a.utc, a.fraction) <=> std::tie(b.utc, b.fraction);
  return Value::number(std::is_lt(order) ? -1 : std::is_gt(order) ? 1 : 0);
}

}  // namespace

std::span<const Function> time_functions() {
  static const std::vector<Function> kTable{
      text_function("formatdate", 2, OnUnknown::derives, formatdate),
      // Each plan knows it, and each has another.
      {.name = "plantimestamp", .result = Type::string()},
      {.name = "timeadd",
       .parameters = {text_parameter(), text_parameter()},
       .result = Type::string(),
       .compute = timeadd,
       .never_null = false},
      {.name = "timecmp",
       .parameters = {text_parameter(), text_parameter()},
       .result = Type::number(),
       .compute = timecmp},
      {.name = "timestamp", .result = Type::string(), .impure = true},
  };
  return kTable;
}

}  // namespace tfreach::ingest
