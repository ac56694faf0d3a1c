// Arithmetic, and IPv4 ranges, which configurations use as keys.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "ingest/language/functions/function.hpp"

namespace tfreach::ingest {
namespace {

std::vector<double> numbers(Arguments args) {
  if (args.empty()) throw InvalidCall();
  std::vector<double> all;
  for (const Value& value : args) all.push_back(as_number(value));
  return all;
}

Value sum(Arguments args) {
  double total = 0;
  for (const double number : numbers(as_sequence(args[0]).items())) total += number;
  return Value::number(total);
}

Value range(Arguments args) {
  constexpr std::size_t kMost = 1024;  // Terraform's own limit
  const auto given = numbers(args);
  const double start = given.size() > 1 ? given[0] : 0;
  const double limit = given.size() > 1 ? given[1] : given[0];
  const double step = given.size() > 2 ? given[2] : limit < start ? -1 : 1;
  std::vector<Value> items;
  for (double next = start; step < 0 ? next > limit : next < limit;) {
    if (items.size() == kMost) throw InvalidCall();
    items.push_back(Value::number(next));
    next += step;
  }
  return Value::list(std::move(items));
}

Value tonumber(Arguments args) {
  if (args[0].is(Value::Kind::null) || args[0].is(Value::Kind::opaque)) return args[0];
  return Value::number(as_number(args[0])).with(args[0].deep());
}

Value tobool(Arguments args) {
  if (args[0].is(Value::Kind::null) || args[0].is(Value::Kind::opaque)) return args[0];
  return Value::boolean(as_truth(args[0])).with(args[0].deep());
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

constexpr auto kNumberFunctions = std::to_array<Function>({
    {"abs", 1, Passing::derives, [](Arguments a) { return Value::number(std::abs(as_number(a[0]))); }},
    {"ceil", 1, Passing::derives, [](Arguments a) { return Value::number(std::ceil(as_number(a[0]))); }},
    {"cidrhost", 2, Passing::derives, cidrhost},
    {"cidrnetmask"},
    {"cidrsubnet", 3, Passing::derives, cidrsubnet},
    {"cidrsubnets"},
    {"floor", 1, Passing::derives, [](Arguments a) { return Value::number(std::floor(as_number(a[0]))); }},
    {"log"},
    {"max", 1, Passing::derives, [](Arguments a) { return Value::number(std::ranges::max(numbers(a))); }},
    {"min", 1, Passing::derives, [](Arguments a) { return Value::number(std::ranges::min(numbers(a))); }},
    {"parseint"},
    {"pow"},
    {"range", 1, Passing::derives, range},
    {"signum"},
    {"sum", 1, Passing::derives, sum},
    {"tobool", 1, Passing::selects, tobool},
    {"tonumber", 1, Passing::selects, tonumber},
});

}  // namespace

std::span<const Function> number_functions() { return kNumberFunctions; }

}  // namespace tfreach::ingest
