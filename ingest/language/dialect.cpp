#include "ingest/language/dialect.hpp"

#include <charconv>
#include <optional>

namespace tfreach::ingest {
namespace {

// Every 0.x counts as 1.0.
std::optional<int> minor_of(std::string_view version) {
  if (version.starts_with("0.")) return 0;
  int minor = 0;
  const bool parsed = version.starts_with("1.") &&
                      std::from_chars(version.data() + 2, version.data() + version.size(), minor).ec == std::errc();
  return parsed ? std::optional(minor) : std::nullopt;
}

}  // namespace

Trace Feature::unless_present(Trace trace) const {
  return is_present() ? Trace() : is_absent() ? trace : trace.loosened(kMentioned);
}

Dialect Dialect::of_version(std::string_view version) {
  const std::optional<int> minor = minor_of(version);
  // `either` is the first minor version in which Terraform or OpenTofu has the feature, and `both` the first in which
  // both do.
  const auto since = [&](int either, int both) {
    using enum Feature::Support;
    return Feature(!minor ? unsure : *minor < either ? no : *minor < both ? unsure : yes);
  };
  return {.refinements = since(6, 6),
          .precise_try = since(6, 6),
          .short_circuit = since(10, 12),
          .negative_element = since(10, 12),
          .contains_null = since(16, 17),
          .late_actions = since(16, 16)};
}

}  // namespace tfreach::ingest
