#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

// Times as Terraform's functions read and write them. Unlike those of schema/time.hpp, they keep their zone and their
// nanoseconds, and only Terraform's own forms are accepted.
namespace tfreach::text {

struct ZonedTime {
  std::chrono::sys_seconds utc;
  std::chrono::nanoseconds fraction{};  // from 0 up to a second
  std::chrono::minutes offset{};
};

// Terraform has two readers of RFC 3339. The lenient one also takes an hour of one digit, a comma before the fraction,
// and a zone of up to 24:60.
enum class Strictness { strict, lenient };
std::optional<ZonedTime> parse_rfc3339(const std::string& text, Strictness strictness);

// A date alone, or with a time. Every part but the year may have one digit.
std::optional<ZonedTime> parse_yaml_time(const std::string& text);

// `1h30m`, `-1.5s`, `0`.
std::optional<std::chrono::nanoseconds> parse_go_duration(const std::string& text);

ZonedTime add(ZonedTime time, std::chrono::nanoseconds duration);

std::string format_rfc3339(const ZonedTime& time);

// By a pattern of `formatdate`, such as `DD MMM YYYY 'at' hh:mm`. Nothing if that is not valid.
std::optional<std::string> format_date(std::string_view pattern, const ZonedTime& time);

}  // namespace tfreach::text
