// Arithmetic, and IPv4 ranges, which configurations use as keys.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "ingest/language/functions/function.hpp"

namespace tfreach::ingest {
namespace {

std::vector<Number> numbers(std::span<const Value> values) {
  if (values.empty()) throw InvalidCall();
  std::vector<Number> all;
  for (const Value& value : values) all.push_back(as_number(value));
  return all;
}

Number added(const Number& a, const Number& b) {
  if (const auto total = a.plus(b)) return *total;
  throw InvalidCall();
}

Value sum(Arguments args) {
  Number total;
  for (const Number& number : numbers(as_sequence(args[0]).items())) total = added(total, number);
  return Value::number(total);
}

Value range(Arguments args) {
  constexpr std::size_t kMost = 1024;  // Terraform's own limit
  const auto given = numbers(args);
  const Number start = given.size() > 1 ? given[0] : 0;
  const Number limit = given.size() > 1 ? given[1] : given[0];
  const Number step = given.size() > 2 ? given[2] : limit < start ? -1 : 1;
  std::vector<Value> items;
  for (Number next = start; step < 0 ? next > limit : next < limit; next = added(next, step)) {
    if (items.size() == kMost) throw InvalidCall();
    items.push_back(Value::number(next));
  }
  return Value::list(Type::number(), std::move(items));
}

constexpr std::int64_t kAddressBits = 32;

struct Network {
  std::int64_t base = 0;
  std::int64_t prefix = 0;

  std::int64_t size() const { return std::int64_t{1} << (kAddressBits - prefix); }
};

Network as_network(const Value& value) {
  static const RE2 kCidr(R"((\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})/(\d{1,2}))");
  const std::string text = as_text(value);
  if (text.find(':') != std::string::npos) throw Unevaluable();
  std::array<std::int64_t, 4> bytes{};
  Network network;
  if (!RE2::FullMatch(text, kCidr, bytes.data(), &bytes[1], &bytes[2], &bytes[3], &network.prefix) ||
      network.prefix > kAddressBits || std::ranges::max(bytes) > 0xFF) {
    throw InvalidCall();
  }
  for (const std::int64_t byte : bytes) network.base = network.base << 8 | byte;
  network.base -= network.base % network.size();
  return network;
}

std::string dotted(std::int64_t address) {
  return fmt::format("{}.{}.{}.{}", address >> 24, address >> 16 & 0xFF, address >> 8 & 0xFF, address & 0xFF);
}

Value cidrsubnet(Arguments args) {
  const Network outer = as_network(args[0]);
  const Network inner{outer.base, outer.prefix + as_integer(args[1])};
  const std::int64_t number = as_integer(args[2]);
  if (inner.prefix < outer.prefix || inner.prefix > kAddressBits || number < 0 || number >= outer.size() / inner.size())
    throw InvalidCall();
  return Value::string(fmt::format("{}/{}", dotted(inner.base + number * inner.size()), inner.prefix));
}

Value cidrhost(Arguments args) {
  const Network network = as_network(args[0]);
  const std::int64_t host = as_integer(args[1]);
  if (host >= network.size() || -host > network.size()) throw InvalidCall();
  return Value::string(dotted(network.base + (host < 0 ? host + network.size() : host)));
}

}  // namespace

std::span<const Function> number_functions() {
  static const auto kFunctions = [] {
    const Parameter text{Type::string()};
    const Parameter number{Type::number()};
    return std::vector<Function>{
        {.name = "abs",
         .parameters = {number},
         .result = Type::number(),
         .compute = [](Arguments a) { return Value::number(std::max(a[0].number(), -a[0].number())); }},
        {.name = "ceil",
         .parameters = {number},
         .result = Type::number(),
         .compute = [](Arguments a) { return Value::number(a[0].number().ceil()); }},
        {.name = "floor",
         .parameters = {number},
         .result = Type::number(),
         .compute = [](Arguments a) { return Value::number(a[0].number().floor()); }},
        {.name = "cidrhost", .parameters = {text, number}, .result = Type::string(), .compute = cidrhost},
        {.name = "cidrnetmask", .parameters = {text}, .result = Type::string()},
        {.name = "cidrsubnet", .parameters = {text, number, number}, .result = Type::string(), .compute = cidrsubnet},
        {.name = "cidrsubnets", .parameters = {text}, .variadic = number, .result = Type::list(Type::string())},
        {.name = "log", .parameters = {number, number}, .result = Type::number()},
        {.name = "pow", .parameters = {number, number}, .result = Type::number()},
        {.name = "parseint", .parameters = {text, number}, .result = Type::number()},
        {.name = "signum", .parameters = {number}, .result = Type::number()},
        {.name = "max",
         .parameters = {},
         .variadic = number,
         .result = Type::number(),
         .compute = [](Arguments a) { return Value::number(std::ranges::max(numbers(a))); }},
        {.name = "min",
         .parameters = {},
         .variadic = number,
         .result = Type::number(),
         .compute = [](Arguments a) { return Value::number(std::ranges::min(numbers(a))); }},
        {.name = "range", .parameters = {}, .variadic = number, .result = Type::list(Type::number()), .compute = range},
        {.name = "sum", .parameters = {Parameter()}, .result = Type::number(), .compute = sum},
    };
  }();
  return kFunctions;
}

}  // namespace tfreach::ingest
