#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tfreach {

// Milliseconds since the Unix epoch, and a number of milliseconds.
using Timestamp = std::int64_t;
using Duration = std::int64_t;

Timestamp current_time();

// Reads RFC 3339. The seconds and the zone, which is then UTC, may be left out.
std::optional<Timestamp> parse_timestamp(std::string_view text);

// Reads `90s`, `30m`, `12h`, `2d`, `1w`, `1y` and sums such as `1d12h`.
std::optional<Duration> parse_duration(std::string_view text);

// The moment that a whole day stands for, in UTC.
enum class DayEdge { start, end };

// Reads a time as a user gives it: a timestamp, a date, `yesterday`, `today`, `now`, or a duration before `now`.
// Throws an Error that lists these forms.
Timestamp parse_time(std::string_view text, Timestamp now, DayEdge edge = DayEdge::end);

// `2026-03-01T02:00:00Z`, with milliseconds only where there are some.
std::string format_time(Timestamp time);

// In one rounded-down unit: `40 s`, `12 min`, `7 h`, `3 d`.
std::string format_duration(Duration duration);

}  // namespace tfreach
