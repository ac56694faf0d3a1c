// Arithmetic.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "ingest/language/functions/text_values.hpp"

namespace tfreach::ingest {
namespace {

// Terraform refuses a number that is too large for 64 bits, but not infinity itself.
double as_double(const Value& value) {
  const double near = value.number().to_double();
  if (std::isinf(near) && !value.number().is_infinite()) throw InvalidCall();
  return near;
}

Value of_double(double number) { return Value::number(required(Number::of_double(number))); }

// The last bit of a logarithm decides `ceil(log(hosts, 2))`, and the C library rounds it otherwise than Go. So this is
// the method that Go has from fdlibm: with x = 2^k (1 + f) and s = f / (2 + f), a polynomial in s gives log(1 + f).
double natural_log(double x) {
  constexpr double kLn2High = 6.93147180369123816490e-01;
  constexpr double kLn2Low = 1.90821492927058770002e-10;
  constexpr std::array kTerms{6.666666666666735130e-01, 3.999999999940941908e-01, 2.857142874366239149e-01,
                              2.222219843214978396e-01, 1.818357216161805012e-01, 1.531383769920937332e-01,
                              1.479819860511658591e-01};
  if (x <= 0 || std::isinf(x)) return std::log(x);
  int exponent = 0;
  const double mantissa = std::frexp(x, &exponent);
  const bool is_low = mantissa < std::numbers::sqrt2 / 2;
  const double k = is_low ? exponent - 1 : exponent;
  const double f = (is_low ? 2 * mantissa : mantissa) - 1;
  const double s = f / (2 + f);
  const double square = s * s;
  const double fourth = square * square;
  const double series = square * (kTerms[0] + fourth * (kTerms[2] + fourth * (kTerms[4] + fourth * kTerms[6]))) +
                        fourth * (kTerms[1] + fourth * (kTerms[3] + fourth * kTerms[5]));
  const double half_square = 0.5 * f * f;
  return k * kLn2High - ((half_square - (s * (half_square + series) + k * kLn2Low)) - f);
}

// Go takes a whole power by repeated squaring, which rounds at each step. Its other powers depend on the processor.
double power(double base, double exponent) {
  const double near = std::pow(base, exponent);
  if (!std::isfinite(near) || near == 0 || std::abs(base) == 1 || exponent == 0) return near;
  if (std::abs(exponent) == 0.5) return exponent > 0 ? std::sqrt(base) : 1 / std::sqrt(base);
  if (exponent != std::floor(exponent) || !std::isnormal(near) || !std::isnormal(1 / near)) throw Unevaluable();
  double product = 1;
  for (auto left = static_cast<std::uint64_t>(std::abs(exponent)); left != 0; left /= 2) {
    if (left % 2 == 1) product *= base;
    base *= base;
  }
  return exponent < 0 ? 1 / product : product;
}

Value extreme(Arguments args, int sign) {
  if (args.empty()) throw InvalidCall();
  const auto before = [&](const Value& a, const Value& b) {
    return sign > 0 ? a.number() < b.number() : b.number() < a.number();
  };
  return *std::max_element(args.begin(), args.end(), before);
}

Value parseint(Arguments args) {
  constexpr std::int64_t kHighestBase = 62;
  const std::int64_t base = as_integer(args[1]);
  if (!args[0].is(Value::Kind::string) || base < 2 || base > kHighestBase) throw InvalidCall();
  return Value::number(required(Number::parse_integer(args[0].text(), static_cast<int>(base))));
}

Value range(Arguments args) {
  constexpr std::size_t kMost = 1024;  // Terraform's own limit
  if (args.empty() || args.size() > 3) throw InvalidCall();
  const Number start = args.size() > 1 ? args[0].number() : Number(0);
  const Number& limit = args[args.size() > 1 ? 1 : 0].number();
  const Number step = args.size() > 2 ? args[2].number() : Number(limit < start ? -1 : 1);
  const auto is_before = [&](const Number& a, const Number& b) { return step.sign() < 0 ? a > b : a < b; };
  if (is_before(limit, start)) throw InvalidCall();
  std::vector<Value> items;
  for (Number next = start; is_before(next, limit) && next != limit; next = required(next.plus(step))) {
    if (items.size() == kMost) throw InvalidCall();
    items.push_back(Value::number(next));
  }
  return Value::list(Type::number(), std::move(items));
}

Value sum(Arguments args) {
  std::optional<Number> total;
  for (const Value& item : as_sequence(args[0]).items()) {
    total = total ? required(total->plus(as_number(item))) : as_number(item);
  }
  return Value::number(required(total));
}

Function arithmetic(std::string_view name, std::size_t count, Value (*compute)(Arguments)) {
  return {
      .name = name, .parameters = std::vector(count, number_parameter()), .result = Type::number(), .compute = compute};
}

}  // namespace

std::span<const Function> number_functions() {
  static const std::vector<Function> kTable{
      arithmetic("abs", 1, [](Arguments a) { return a[0].number().sign() < 0 ? Value::number(-a[0].number()) : a[0]; }),
      arithmetic("ceil", 1, [](Arguments a) { return Value::number(a[0].number().ceil()); }),
      arithmetic("floor", 1, [](Arguments a) { return Value::number(a[0].number().floor()); }),
      arithmetic("log", 2,
                 [](Arguments a) { return of_double(natural_log(as_double(a[0])) / natural_log(as_double(a[1]))); }),
      {.name = "max",
       .variadic = number_parameter(),
       .result = Type::number(),
       .compute = [](Arguments a) { return extreme(a, 1); }},
      {.name = "min",
       .variadic = number_parameter(),
       .result = Type::number(),
       .compute = [](Arguments a) { return extreme(a, -1); }},
      {.name = "parseint",
       .parameters = {{Type::any()}, number_parameter()},
       .result = Type::number(),
       .compute = parseint},
      arithmetic("pow", 2, [](Arguments a) { return of_double(power(as_double(a[0]), as_double(a[1]))); }),
      {.name = "range", .variadic = number_parameter(), .result = Type::list(Type::number()), .compute = range},
      arithmetic("signum", 1, [](Arguments a) { return Value::number(Number(as_integer(a[0])).sign()); }),
      {.name = "sum", .parameters = {{Type::any()}}, .result = Type::number(), .compute = sum},
  };
  return kTable;
}

}  // namespace tfreach::ingest
