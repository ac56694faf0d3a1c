#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace tfreach::ingest {

// A number as Terraform holds it: binary floating point, rounded to nearest, of a precision that depends on where it
// came from. What is parsed from text has 512 bits, a length or an index 64, and the result of `pow` or `log` 53. A
// result has the greater precision of its operands. So `0.1 + 0.2 == 0.3`, and `1 / 3` prints 154 threes.
//
// There are infinities and a negative zero, but no NaN: an operation that would give one gives nothing.
class Number {
 public:
  Number() = default;
  Number(std::integral auto integer) : small_(static_cast<std::int64_t>(integer)) {}

  static std::optional<Number> parse(std::string_view text);  // as `tonumber` does
  // As `parseint` does: an optional sign and digits, in a base from 2 to 62.
  static std::optional<Number> parse_integer(std::string_view text, int base);
  static std::optional<Number> of_double(double number);

  int sign() const;
  bool is_integer() const;
  bool is_infinite() const;
  std::optional<std::int64_t> to_integer() const;  // nothing if it has a fraction, or does not fit
  double to_double() const;                        // the nearest

  // These three throw TooMuchWork rather than write more than some hundred thousand digits.
  // As `tostring` writes it: with no exponent, and the fewest digits that tell it from its neighbours.
  std::string text() const;
  // As Go's verbs `e`, `E`, `f`, `g` and `G` write it. A negative precision asks for the fewest digits.
  std::string text(char verb, int precision) const;
  std::string integer_text(int base) const;  // of a finite number's whole part, in lower case; the base is 2 to 36

  Number operator-() const;
  Number floor() const;
  Number ceil() const;
  std::optional<Number> plus(const Number& other) const;
  std::optional<Number> minus(const Number& other) const;
  std::optional<Number> times(const Number& other) const;
  std::optional<Number> divided_by(const Number& other) const;
  std::optional<Number> modulo(const Number& other) const;

  // Terraform's `==`: two numbers that print alike are equal, even where their precisions differ.
  bool operator==(const Number& other) const;
  std::weak_ordering operator<=>(const Number& other) const;

 private:
  class Big;
  static constexpr std::int32_t kIntegerBits = 64;

  static Number of_small(std::int64_t integer, std::int32_t precision);
  static std::optional<Number> of_big(std::shared_ptr<const Big> big);
  std::shared_ptr<const Big> big() const;
  template <typename Operation>
  std::optional<Number> combined(const Number& other, Operation operation) const;

  // Nearly every number is a small integer, which is held and computed without the library.
  std::int64_t small_ = 0;
  std::int32_t precision_ = kIntegerBits;
  std::shared_ptr<const Big> big_;  // null for a small integer
};

}  // namespace tfreach::ingest
