#include "ingest/language/number.hpp"

#include <fmt/core.h>
#include <mpfr.h>
#include <re2/re2.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>

#include "ingest/language/limits.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::int32_t kParsedBits = 512;
constexpr std::int32_t kMostDigits = 400'000;  // binary ones before or after the point, or decimal ones asked for

// MPFR keeps constants for each thread, and leaves it to the thread to free them.
struct MpfrCaches {
  ~MpfrCaches() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
};

// The digits of a magnitude, without trailing zeros: it is 0.DIGITS times ten to the power of `point`.
struct Decimal {
  std::string digits;
  long point = 0;

  char at(long index) const { return index >= 0 && index < std::ssize(digits) ? digits[index] : '0'; }
};

Decimal rounded_to_digits(mpfr_srcptr number, std::size_t count, int base = 10, mpfr_rnd_t rounding = MPFR_RNDN) {
  if (mpfr_zero_p(number) != 0) return {};
  mpfr_exp_t point = 0;
  const std::unique_ptr<char, decltype(&mpfr_free_str)> text(
      mpfr_get_str(nullptr, &point, base, count, number, rounding), &mpfr_free_str);
  std::string digits(text.get() + (*text == '-' ? 1 : 0));
  digits.erase(digits.find_last_not_of('0') + 1);
  return {std::move(digits), point};
}

std::string fixed_form(const Decimal& decimal, long places) {
  std::string text = decimal.point > 0 ? "" : "0";
  for (long index = 0; index < decimal.point; ++index) text += decimal.at(index);
  if (places > 0) text += '.';
  for (long index = 0; index < places; ++index) text += decimal.at(decimal.point + index);
  return text;
}

std::string exponent_form(const Decimal& decimal, long places, char letter) {
  const long exponent = decimal.digits.empty() ? 0 : decimal.point - 1;
  return fmt::format("{}{}{:+03}", fixed_form({decimal.digits, 1}, places), letter, exponent);
}

}  // namespace

class Number::Big {
 public:
  explicit Big(std::int32_t precision) {
    [[maybe_unused]] thread_local const MpfrCaches caches;
    mpfr_init2(&number_, precision);
  }
  Big(const Big&) = delete;
  Big& operator=(const Big&) = delete;
  ~Big() { mpfr_clear(&number_); }

  mpfr_ptr get() { return &number_; }
  mpfr_srcptr get() const { return &number_; }
  std::int32_t precision() const { return static_cast<std::int32_t>(mpfr_get_prec(get())); }

  void check_printable() const {
    if (mpfr_regular_p(get()) != 0 && std::abs(mpfr_get_exp(get())) > kMostDigits) throw TooMuchWork();
  }

  // The fewest digits that read back as this number. If some number of them does, so does any greater one.
  Decimal shortest() const {
    if (mpfr_zero_p(get()) != 0) return {};
    std::size_t too_few = 0;
    std::size_t enough = mpfr_get_str_ndigits(10, precision());
    Big read(precision());
    while (too_few + 1 < enough) {
      const std::size_t count = (too_few + enough) / 2;
      const Decimal decimal = rounded_to_digits(get(), count);
      mpfr_set_str(read.get(), fmt::format("0.{}e{}", decimal.digits, decimal.point).c_str(), 10, MPFR_RNDN);
      (mpfr_cmpabs(read.get(), get()) == 0 ? enough : too_few) = count;
    }
    return rounded_to_digits(get(), enough);
  }

  // The number without its sign, as Go writes it for this verb.
  std::string magnitude(char verb, int precision) const {
    if (verb == 'f' && precision >= 0) {
      char* written = nullptr;
      if (mpfr_asprintf(&written, "%.*RNf", precision, get()) < 0) throw TooMuchWork();
      const std::unique_ptr<char, decltype(&mpfr_free_str)> owner(written, &mpfr_free_str);
      return written + (*written == '-' ? 1 : 0);
    }
    const bool general = verb == 'g' || verb == 'G';
    const long asked = general ? std::max(precision, 1) : precision + 1;
    const Decimal decimal = precision < 0 ? shortest() : rounded_to_digits(get(), asked);
    const long count = std::ssize(decimal.digits);
    const char letter = verb == 'E' || verb == 'G' ? 'E' : 'e';
    if (verb != 'f' && !general) return exponent_form(decimal, precision < 0 ? count - 1 : precision, letter);
    const long exponent = decimal.point - 1;
    const long longest_fixed = precision < 0 ? 6 : asked;
    if (general && (exponent < -4 || exponent >= longest_fixed)) return exponent_form(decimal, count - 1, letter);
    return fixed_form(decimal, count - decimal.point);
  }

 private:
  __mpfr_struct number_{};
};

Number Number::of_small(std::int64_t integer, std::int32_t precision) {
  Number number(integer);
  number.precision_ = precision;
  return number;
}

std::optional<Number> Number::of_big(std::shared_ptr<const Big> big) {
  const mpfr_srcptr raw = big->get();
  if (mpfr_nan_p(raw) != 0) return std::nullopt;
  Number number = of_small(0, big->precision());
  const bool negative_zero = mpfr_zero_p(raw) != 0 && mpfr_signbit(raw) != 0;
  if (number.precision_ >= kIntegerBits && mpfr_integer_p(raw) != 0 && mpfr_fits_slong_p(raw, MPFR_RNDN) != 0 &&
      !negative_zero) {
    number.small_ = mpfr_get_si(raw, MPFR_RNDN);
  } else {
    number.big_ = std::move(big);
  }
  return number;
}

std::shared_ptr<const Number::Big> Number::big() const {
  if (big_) return big_;
  auto big = std::make_shared<Big>(precision_);
  mpfr_set_si(big->get(), small_, MPFR_RNDN);
  return big;
}

std::optional<Number> Number::parse(std::string_view text) {
  std::int64_t integer = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), integer);
  if (error == std::errc() && end == text.data() + text.size() && (integer != 0 || text[0] != '-'))
    return of_small(integer, kParsedBits);
  // MPFR reads more forms than Terraform does. After `p` comes a power of two.
  static const RE2 kForm(
      R"(([+-]?(?:[Ii]nf|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,9})?))|([+-]?(?:\d+\.?\d*|\.\d+))[pP]([+-]?\d{1,9}))");
  std::string decimal;
  std::string scaled;
  std::string power;
  if (!RE2::FullMatch(re2::StringPiece(text.data(), text.size()), kForm, &decimal, &scaled, &power))
    return std::nullopt;
  auto big = std::make_shared<Big>(kParsedBits);
  mpfr_set_str(big->get(), (decimal + scaled).c_str(), 10, MPFR_RNDN);
  if (!power.empty()) mpfr_mul_2si(big->get(), big->get(), std::stol(power), MPFR_RNDN);
  return of_big(std::move(big));
}

std::optional<Number> Number::parse_integer(std::string_view text, int base) {
  constexpr int kCaseless = 36;
  const bool negative = text.starts_with('-');
  std::string digits(text.substr(negative || text.starts_with('+') ? 1 : 0));
  if (digits.size() > kMostDigits) throw TooMuchWork();
  for (char& digit : digits) {
    const auto code = static_cast<unsigned char>(digit);
    if (std::isalnum(code) == 0) return std::nullopt;
    // In the greater bases GMP counts the capitals first, and Go the small letters.
    if (base > kCaseless) digit = static_cast<char>(std::islower(code) != 0 ? std::toupper(code) : std::tolower(code));
  }
  mpz_t integer;
  const bool valid = mpz_init_set_str(integer, digits.c_str(), base) == 0;
  if (negative) mpz_neg(integer, integer);
  auto big = std::make_shared<Big>(std::max(kIntegerBits, static_cast<std::int32_t>(mpz_sizeinbase(integer, 2))));
  mpfr_set_z(big->get(), integer, MPFR_RNDN);
  mpz_clear(integer);
  return valid ? of_big(std::move(big)) : std::nullopt;
}

std::optional<Number> Number::of_double(double number) {
  auto big = std::make_shared<Big>(std::numeric_limits<double>::digits);
  mpfr_set_d(big->get(), number, MPFR_RNDN);
  return of_big(std::move(big));
}

int Number::sign() const { return big_ ? mpfr_sgn(big_->get()) : small_ < 0 ? -1 : small_ > 0 ? 1 : 0; }

bool Number::is_integer() const { return !big_ || mpfr_integer_p(big_->get()) != 0; }

bool Number::is_infinite() const { return big_ && mpfr_inf_p(big_->get()) != 0; }

std::optional<std::int64_t> Number::to_integer() const {
  if (!big_) return small_;
  if (!is_integer() || mpfr_fits_slong_p(big_->get(), MPFR_RNDN) == 0) return std::nullopt;
  return mpfr_get_si(big_->get(), MPFR_RNDN);
}

double Number::to_double() const { return big_ ? mpfr_get_d(big_->get(), MPFR_RNDN) : static_cast<double>(small_); }

std::string Number::text() const { return big_ ? text('f', -1) : std::to_string(small_); }

std::string Number::text(char verb, int precision) const {
  if (is_infinite()) return sign() < 0 ? "-Inf" : "+Inf";
  if (precision > kMostDigits) throw TooMuchWork();
  const auto number = big();
  number->check_printable();
  return (mpfr_signbit(number->get()) != 0 ? "-" : "") + number->magnitude(verb, precision);
}

std::string Number::integer_text(int base) const {
  const auto number = big();
  number->check_printable();
  if (mpfr_regular_p(number->get()) == 0 || mpfr_get_exp(number->get()) < 1) return "0";
  // In no base are there more digits than in binary.
  const Decimal all = rounded_to_digits(number->get(), mpfr_get_exp(number->get()), base, MPFR_RNDZ);
  return (sign() < 0 ? "-" : "") + fixed_form(all, 0);
}

template <typename Operation>
std::optional<Number> Number::combined(const Number& other, Operation operation) const {
  auto result = std::make_shared<Big>(std::max(precision_, other.precision_));
  operation(result->get(), big()->get(), other.big()->get(), MPFR_RNDN);
  return of_big(std::move(result));
}

Number Number::operator-() const {
  if (!big_ && small_ != 0 && small_ != std::numeric_limits<std::int64_t>::min()) return of_small(-small_, precision_);
  auto negated = std::make_shared<Big>(precision_);
  mpfr_neg(negated->get(), big()->get(), MPFR_RNDN);
  return of_big(std::move(negated)).value_or(*this);
}

Number Number::floor() const {
  if (!big_) return *this;
  auto whole = std::make_shared<Big>(precision_);
  mpfr_floor(whole->get(), big_->get());
  return mpfr_zero_p(whole->get()) != 0 ? of_small(0, std::max(precision_, kIntegerBits))
                                        : of_big(std::move(whole)).value_or(*this);
}

Number Number::ceil() const {
  if (!big_) return *this;
  const Number mirrored = (-*this).floor();
  return mirrored.sign() == 0 ? mirrored : -mirrored;
}

std::optional<Number> Number::plus(const Number& other) const {
  if (std::int64_t sum = 0; !big_ && !other.big_ && !__builtin_add_overflow(small_, other.small_, &sum))
    return of_small(sum, std::max(precision_, other.precision_));
  return combined(other, mpfr_add);
}

std::optional<Number> Number::minus(const Number& other) const { return plus(-other); }

// A product keeps as many more bits than its operands as it needs, up to those of a parsed number.
std::optional<Number> Number::times(const Number& other) const {
  const std::int32_t precision = std::max(precision_, other.precision_);
  if (std::int64_t product = 0; !big_ && !other.big_ && !__builtin_mul_overflow(small_, other.small_, &product) &&
                                (product != 0 || (small_ >= 0 && other.small_ >= 0)))
    return of_small(product, precision);
  auto product = std::make_shared<Big>(kParsedBits);
  mpfr_mul(product->get(), big()->get(), other.big()->get(), MPFR_RNDN);
  mpfr_prec_round(product->get(), std::max<mpfr_prec_t>(precision, mpfr_min_prec(product->get())), MPFR_RNDN);
  return of_big(std::move(product));
}

std::optional<Number> Number::divided_by(const Number& other) const { return combined(other, mpfr_div); }

// The remainder after dividing and rounding towards zero. In Terraform, `x % 0` is `x`.
std::optional<Number> Number::modulo(const Number& other) const {
  if (other.sign() == 0) return *this;
  if (!big_ && !other.big_ && other.small_ > 0) return of_small(small_ % other.small_, precision_);
  const auto quotient = divided_by(other);
  if (!quotient || quotient->is_infinite()) return std::nullopt;
  auto rest = std::make_shared<Big>(precision_);
  mpfr_rint_trunc(rest->get(), quotient->big()->get(), MPFR_RNDN);
  mpfr_mul(rest->get(), other.big()->get(), rest->get(), MPFR_RNDN);
  mpfr_sub(rest->get(), big()->get(), rest->get(), MPFR_RNDN);
  return of_big(std::move(rest));
}

bool Number::operator==(const Number& other) const {
  if (precision_ == other.precision_ || is_integer() || other.is_integer()) return std::is_eq(*this <=> other);
  return text('e', -1) == other.text('e', -1);
}

std::weak_ordering Number::operator<=>(const Number& other) const {
  if (!big_ && !other.big_) return small_ <=> other.small_;
  return mpfr_cmp(big()->get(), other.big()->get()) <=> 0;
}

}  // namespace tfreach::ingest
