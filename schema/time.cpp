#include "schema/time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "schema/ascii.hpp"
#include "schema/error.hpp"

namespace tfreach {
namespace {

constexpr Duration kSecond = 1000;
constexpr Duration kMinute = 60 * kSecond;
constexpr Duration kHour = 60 * kMinute;
constexpr Duration kDay = 24 * kHour;
constexpr Duration kYear = 365 * kDay;

bool starts_with_digit(std::string_view text) { return !text.empty() && is_digit(text[0]); }

bool take_one_of(std::string_view& rest, std::string_view characters) {
  if (rest.empty() || characters.find(rest[0]) == std::string_view::npos) return false;
  rest.remove_prefix(1);
  return true;
}

// Takes exactly `count` digits, which must not exceed `most`.
std::optional<int> take_digits(std::string_view& rest, int count, int most) {
  int number = 0;
  for (; count > 0; --count, rest.remove_prefix(1)) {
    if (!starts_with_digit(rest)) return std::nullopt;
    number = number * 10 + (rest[0] - '0');
  }
  return number <= most ? std::optional(number) : std::nullopt;
}

std::optional<Timestamp> take_date(std::string_view& rest) {
  const auto year = take_digits(rest, 4, 9999);
  const auto month = take_one_of(rest, "-") ? take_digits(rest, 2, 12) : std::nullopt;
  const auto day_of_month = take_one_of(rest, "-") ? take_digits(rest, 2, 31) : std::nullopt;
  if (!year || !month || !day_of_month) return std::nullopt;
  const auto date = std::chrono::year(*year) / *month / *day_of_month;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count() * kDay;
}

std::optional<Duration> take_time_of_day(std::string_view& rest) {
  const auto hours = take_digits(rest, 2, 23);
  const auto minutes = take_one_of(rest, ":") ? take_digits(rest, 2, 59) : std::nullopt;
  const auto seconds = take_one_of(rest, ":") ? take_digits(rest, 2, 60) : 0;
  if (!hours || !minutes || !seconds) return std::nullopt;
  Duration time = *hours * kHour + *minutes * kMinute + *seconds * kSecond;
  if (!take_one_of(rest, ".")) return time;
  if (!starts_with_digit(rest)) return std::nullopt;
  for (Duration weight = 100; starts_with_digit(rest); weight /= 10, rest.remove_prefix(1)) {
    time += (rest[0] - '0') * weight;
  }
  return time;
}

// How far the zone is ahead of UTC.
std::optional<Duration> parse_zone(std::string_view rest) {
  take_one_of(rest, " ");
  if (rest.empty() || rest == "Z" || rest == "z" || rest == "UTC") return 0;
  const int sign = rest[0] == '-' ? -1 : 1;
  const auto hours = take_one_of(rest, "+-") ? take_digits(rest, 2, 23) : std::nullopt;
  const auto minutes = take_one_of(rest, ":") || !rest.empty() ? take_digits(rest, 2, 59) : 0;
  if (!hours || !minutes || !rest.empty()) return std::nullopt;
  return sign * (*hours * kHour + *minutes * kMinute);
}

std::optional<Timestamp> parse_day(std::string_view text, Timestamp now) {
  if (text == "today") return now - now % kDay;
  if (text == "yesterday") return now - now % kDay - kDay;
  const auto date = take_date(text);
  return text.empty() ? date : std::nullopt;
}

}  // namespace

Timestamp current_time() {
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(since_epoch).count();
}

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  const auto date = take_date(text);
  const auto time = take_one_of(text, "Tt ") ? take_time_of_day(text) : std::nullopt;
  const auto zone = parse_zone(text);
  if (!date || !time || !zone) return std::nullopt;
  return *date + *time - *zone;
}

std::optional<Duration> parse_duration(std::string_view text) {
  constexpr std::string_view kUnits = "smhdwy";
  constexpr Duration kLengths[] = {kSecond, kMinute, kHour, kDay, 7 * kDay, kYear};
  constexpr Duration kLongest = 1000 * kYear;
  Duration total = 0;
  do {
    if (!starts_with_digit(text)) return std::nullopt;
    Duration count = 0;
    for (; starts_with_digit(text) && count < kLongest; text.remove_prefix(1)) count = count * 10 + (text[0] - '0');
    const std::size_t unit = text.empty() ? std::string_view::npos : kUnits.find(text[0]);
    if (unit == std::string_view::npos || count > (kLongest - total) / kLengths[unit]) return std::nullopt;
    total += count * kLengths[unit];
    text.remove_prefix(1);
  } while (!text.empty());
  return total;
}

Timestamp parse_time(std::string_view text, Timestamp now, DayEdge edge) {
  if (text == "now") return now;
  if (const auto time = parse_timestamp(text)) return *time;
  if (const auto start = parse_day(text, now)) return edge == DayEdge::start ? *start : *start + kDay - 1;
  if (const auto duration = parse_duration(text)) return now - *duration;
  throw Error(ErrorCode::usage,
              fmt::format("\"{}\" is not a time. Give a date (2026-03-01), a timestamp (2026-03-01T14:30:00+01:00), "
                          "an age (30m, 12h, 2d, 1w), yesterday, today or now.",
                          text));
}

std::string format_time(Timestamp time) {
  const auto midnight = std::chrono::floor<std::chrono::days>(std::chrono::milliseconds(time));
  const std::chrono::year_month_day date{std::chrono::sys_days(midnight)};
  const Duration rest = time - midnight.count() * kDay;
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), rest / kHour,
                     rest % kHour / kMinute, rest % kMinute / kSecond,
                     rest % kSecond != 0 ? fmt::format(".{:03}", rest % kSecond) : "");
}

std::string format_duration(Duration duration) {
  if (duration >= 2 * kDay) return fmt::format("{} d", duration / kDay);
  if (duration >= kHour) return fmt::format("{} h", duration / kHour);
  if (duration >= kMinute) return fmt::format("{} min", duration / kMinute);
  return fmt::format("{} s", std::max<Duration>(duration, 0) / kSecond);
}

}  // namespace tfreach
