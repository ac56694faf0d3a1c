#include "ingest/language/text/times.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>

#include "schema/ascii.hpp"

namespace tfreach::text {
namespace {

namespace chrono = std::chrono;

constexpr auto kMonths =
    std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July", "August",
                                     "September", "October", "November", "December"});
constexpr auto kWeekdays =
    std::to_array<std::string_view>({"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"});

// The form must have the ten groups that are named below, though some may be empty.
std::optional<ZonedTime> match_time(const RE2& form, const std::string& text) {
  constexpr std::size_t kNanosecondDigits = 9;
  std::array<std::string, 10> groups;
  auto& [year, month, day, hour, minute, second, fraction, zone_sign, zone_hours, zone_minutes] = groups;
  if (!RE2::FullMatch(text, form, &year, &month, &day, &hour, &minute, &second, &fraction, &zone_sign, &zone_hours,
                      &zone_minutes)) {
    return std::nullopt;
  }
  fraction.resize(kNanosecondDigits, '0');
  const auto number = [](const std::string& digits) { return digits.empty() ? 0 : std::stoi(digits); };
  const chrono::year_month_day date = chrono::year(number(year)) / number(month) / number(day);
  if (!date.ok() || number(hour) > 23 || number(minute) > 59 || number(second) > 59) return std::nullopt;
  if (number(zone_hours) > 24 || number(zone_minutes) > 60) return std::nullopt;
  const chrono::minutes offset((zone_sign == "-" ? -1 : 1) * (number(zone_hours) * 60 + number(zone_minutes)));
  const chrono::seconds clock(number(hour) * 3600 + number(minute) * 60 + number(second));
  return ZonedTime{chrono::sys_days(date) + clock - offset, chrono::nanoseconds(number(fraction)), offset};
}

std::string zone_text(chrono::minutes offset, std::string_view separator) {
  const auto minutes = chrono::abs(offset).count();
  return fmt::format("{}{:02}{}{:02}", offset.count() < 0 ? '-' : '+', minutes / 60, separator, minutes % 60);
}

// A verb is a run of one letter.
std::optional<std::string> date_verb(std::string_view verb, const ZonedTime& time) {
  const chrono::sys_days day = chrono::floor<chrono::days>(time.utc + time.offset);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss clock(time.utc + time.offset - day);
  const int year = static_cast<int>(date.year());
  const unsigned month = static_cast<unsigned>(date.month());
  const auto hour = clock.hours().count();
  const auto number = [&](std::int64_t value) {
    return verb.size() > 2 ? std::nullopt : std::optional(fmt::format("{:0{}}", value, verb.size()));
  };
  const auto name = [&](std::string_view whole) { return std::string(verb.size() == 3 ? whole.substr(0, 3) : whole); };
  if (verb == "YY") return number(year % 100);
  if (verb == "YYYY") return fmt::format("{:0{}}", year, year < 0 ? 5 : 4);
  if (verb == "MMM" || verb == "MMMM") return name(kMonths[month - 1]);
  if (verb == "EEE" || verb == "EEEE") return name(kWeekdays[chrono::weekday(day).c_encoding()]);
  if (verb == "AA") return hour < 12 ? "AM" : "PM";
  if (verb == "aa") return hour < 12 ? "am" : "pm";
  if (verb == "Z") return time.offset.count() == 0 ? "Z" : zone_text(time.offset, ":");
  if (verb == "ZZZ") return time.offset.count() == 0 ? "UTC" : zone_text(time.offset, "");
  if (verb == "ZZZZ") return zone_text(time.offset, "");
  if (verb == "ZZZZZ") return zone_text(time.offset, ":");
  switch (verb.front()) {
    case 'M': return number(month);
    case 'D': return number(static_cast<unsigned>(date.day()));
    case 'h': return number(hour);
    case 'H': return number((hour + 11) % 12 + 1);
    case 'm': return number(clock.minutes().count());
    case 's': return number(clock.seconds().count());
    default: return std::nullopt;
  }
}

// Text in single quotes, in which two stand for one. Terraform lets such a pair also close the pattern.
std::optional<std::string> take_date_literal(std::string_view& rest) {
  if (rest.starts_with("''")) {
    rest.remove_prefix(2);
    return "'";
  }
  for (std::string literal;;) {
    const std::size_t close = rest.find('\'', 1);
    if (close == std::string_view::npos) return std::nullopt;
    literal += rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
    if (!rest.starts_with('\'')) return literal;
    literal += '\'';
    if (rest.size() == 1) {
      rest = {};
      return literal;
    }
  }
}

}  // namespace

std::optional<ZonedTime> parse_rfc3339(const std::string& text, Strictness strictness) {
  static const RE2 kStrict(
      R"((\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(?:\.(\d+))?(?:Z|([-+])([01]\d|2[0-3]):([0-5]\d)))");
  static const RE2 kLenient(R"((\d{4})-(\d\d)-(\d\d)T(\d\d?):(\d\d):(\d\d)(?:[.,](\d+))?(?:Z|([-+])(\d\d):(\d\d)))");
  return match_time(strictness == Strictness::strict ? kStrict : kLenient, text);
}

std::optional<ZonedTime> parse_yaml_time(const std::string& text) {
  static const RE2 kZoned(
      R"((\d{4})-(\d\d?)-(\d\d?)[Tt](\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(?:Z|([-+])(\d\d):(\d\d)))");
  static const RE2 kPlain(R"((\d{4})-(\d\d?)-(\d\d?)(?: +(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?)?()()())");
  return match_time(text.find_first_of("Tt") != std::string::npos ? kZoned : kPlain, text);
}

std::optional<chrono::nanoseconds> parse_go_duration(const std::string& text) {
  static const RE2 kTerm(R"((\d*)(?:\.(\d*))?([^\d.]+))");
  static const std::map<std::string, double> kUnits{{"ns", 1},   {"us", 1e3}, {"\u00B5s", 1e3}, {"\u03BCs", 1e3},
                                                    {"ms", 1e6}, {"s", 1e9},  {"m", 60e9},      {"h", 3600e9}};
  constexpr std::size_t kMostDigits = 19;  // that 64 bits always hold
  const bool negative = text.starts_with('-');
  re2::StringPiece rest(text);
  if (negative || text.starts_with('+')) rest.remove_prefix(1);
  if (rest == "0") return chrono::nanoseconds(0);
  const std::uint64_t most = std::uint64_t{std::numeric_limits<std::int64_t>::max()} + (negative ? 1 : 0);
  std::uint64_t total = 0;
  do {
    std::string whole;
    std::string fraction;
    std::string unit;
    if (!RE2::Consume(&rest, kTerm, &whole, &fraction, &unit) || !kUnits.contains(unit)) return std::nullopt;
    if (whole.empty() && fraction.empty()) return std::nullopt;
    whole.erase(0, whole.find_first_not_of('0'));
    fraction.resize(std::min(fraction.size(), kMostDigits - 1));
    const auto size = static_cast<std::uint64_t>(kUnits.at(unit));
    if (whole.size() > kMostDigits || std::stoull('0' + whole) > (most - total) / size) return std::nullopt;
    const double step = kUnits.at(unit) / std::stod('1' + std::string(fraction.size(), '0'));
    total += std::stoull('0' + whole) * size + static_cast<std::uint64_t>(std::stod('0' + fraction) * step);
    if (total > most) return std::nullopt;
  } while (!rest.empty());
  return chrono::nanoseconds(static_cast<std::int64_t>(negative ? 0 - total : total));
}

ZonedTime add(ZonedTime time, chrono::nanoseconds duration) {
  time.fraction += duration % chrono::seconds(1);
  const auto carried = chrono::floor<chrono::seconds>(time.fraction);
  time.utc += chrono::duration_cast<chrono::seconds>(duration) + carried;
  time.fraction -= carried;
  return time;
}

std::string format_rfc3339(const ZonedTime& time) { return format_date("YYYY-MM-DD'T'hh:mm:ssZ", time).value_or(""); }

std::optional<std::string> format_date(std::string_view pattern, const ZonedTime& time) {
  std::string text;
  while (!pattern.empty()) {
    const char first = pattern.front();
    std::optional<std::string> piece;
    if (first == '\'') {
      piece = take_date_literal(pattern);
    } else {
      const std::string_view run = pattern.substr(0, pattern.find_first_not_of(first));
      piece = is_lower(first) || is_upper(first) ? date_verb(run, time) : std::string(run);
      pattern.remove_prefix(run.size());
    }
    if (!piece) return std::nullopt;
    text += *piece;
  }
  return text;
}

}  // namespace tfreach::text
