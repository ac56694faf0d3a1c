// Ranges of IPv4 and IPv6 addresses.
#include "ingest/language/text/networks.hpp"

#include <vector>

#include "ingest/language/functions/text_values.hpp"

namespace tfreach::ingest {
namespace {

using text::Bits128;
using text::Network;

// Go treats an address such as `::ffff:10.0.0.1` as IPv4 in some steps and as IPv6 in others, which we do not imitate.
Network as_network(std::optional<Network> parsed) {
  const Network network = required(parsed);
  if (network.is_mapped_ipv4()) throw Unevaluable();
  return network;
}

Network as_network(const Value& value) { return as_network(text::parse_cidr(value.text())); }

// The number must not be negative.
Bits128 as_bits(const Number& number) {
  if (number.is_infinite() || !number.is_integer()) throw InvalidCall();
  const std::string digits = number.integer_text(2);
  if (digits.size() > 128) throw InvalidCall();
  Bits128 bits = 0;
  for (const char digit : digits) bits = bits << 1 | (digit == '1' ? 1 : 0);
  return bits;
}

// For a number that does not fit in the network. Terraform checks only its low 64 bits, and so may accept a larger one.
[[noreturn]] void refuse_number(Bits128 number) {
  if (number >> 64 != 0) throw Unevaluable();
  throw InvalidCall();
}

// The first subnet whose prefix is longer by so many bits.
Network narrowed(Network network, std::int64_t bits) {
  if (bits > network.width - network.prefix) throw InvalidCall();
  network.prefix += static_cast<int>(bits);
  return network;
}

Value cidrhost(Arguments args) {
  const Network network = as_network(args[0]);
  const Number& host = args[1].number();
  const Bits128 offset = host.sign() < 0 ? as_bits(-host) - 1 : as_bits(host);
  if (offset > network.host_mask()) refuse_number(offset);
  return Value::string(
      text::format_address(network.width, host.sign() < 0 ? network.last() - offset : network.first + offset));
}

Value cidrnetmask(Arguments args) {
  const Network network = as_network(args[0]);
  if (network.width != 32) throw InvalidCall();
  return Value::string(text::format_address(network.width, ~network.host_mask()));
}

Value cidrsubnet(Arguments args) {
  const Network outer = as_network(args[0]);
  const std::int64_t bits = as_integer(args[1]);
  if (bits < 0 || args[2].number().sign() < 0) throw Unevaluable();  // Terraform does not check, and overflows
  Network inner = narrowed(outer, bits);
  const Bits128 number = as_bits(args[2].number());
  if (bits < 128 && number >> bits != 0) refuse_number(number);
  if (number != 0) inner.first |= number << (inner.width - inner.prefix);
  return Value::string(text::format_cidr(inner));
}

// Each subnet starts at the first boundary of its size after the one before.
Value cidrsubnets(Arguments args) {
  const Network outer = as_network(args[0]);
  std::vector<Value> subnets;
  Network previous;
  for (const Value& bits : args.subspan(1)) {
    if (as_integer(bits) < 1) throw InvalidCall();
    Network next = narrowed(outer, as_integer(bits));
    if (as_integer(bits) > 32) throw Unevaluable();                // some releases refuse it
    if (subnets.empty() && outer.first == 0) throw InvalidCall();  // Terraform steps back from it, and overflows
    if (!subnets.empty()) {
      const Bits128 taken = previous.last() | next.host_mask();
      if (taken == outer.last()) throw InvalidCall();
      next.first = taken + 1;
    }
    subnets.push_back(Value::string(text::format_cidr(next)));
    previous = next;
  }
  return Value::list(Type::string(), std::move(subnets));
}

Value cidrcontains(Arguments args) {
  const Network outer = as_network(args[0]);
  const std::optional<Network> address = text::parse_address(args[1].text());
  const Network inner = address ? as_network(address) : as_network(args[1]);
  if (inner.width != outer.width) throw InvalidCall();
  return Value::boolean(outer.contains(inner));
}

}  // namespace

std::span<const Function> network_functions() {
  static const std::vector<Function> kTable{
      {.name = "cidrcontains",
       .parameters = {text_parameter(), text_parameter()},
       .result = Type::boolean(),
       .compute = cidrcontains,
       .never_null = false},
      {.name = "cidrhost",
       .parameters = {text_parameter(), number_parameter()},
       .result = Type::string(),
       .compute = cidrhost},
      text_function("cidrnetmask", 1, OnUnknown::derives, cidrnetmask),
      {.name = "cidrsubnet",
       .parameters = {text_parameter(), number_parameter(), number_parameter()},
       .result = Type::string(),
       .compute = cidrsubnet},
      {.name = "cidrsubnets",
       .parameters = {text_parameter()},
       .variadic = number_parameter(),
       .result = Type::list(Type::string()),
       .compute = cidrsubnets},
  };
  return kTable;
}

}  // namespace tfreach::ingest
