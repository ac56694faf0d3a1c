#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "ingest/language/json.hpp"

namespace tfreach::ingest {

// Stands for text that is not stored.
inline constexpr std::string_view kMask = "***";

// A set of secret texts. Markers miss copies, so every text is checked against them.
class SecretValues {
 public:
  SecretValues();
  SecretValues(SecretValues&&) noexcept;
  ~SecretValues();

  void add(std::string_view value);
  void add(const Json& value);  // every scalar in it

  // Whether the text equals or contains a sensitive value (under 8 characters: equals), or looks like a credential.
  bool is_secret(std::string_view text) const;
  // The first half of that test alone.
  bool holds_value(std::string_view text) const;
  // The text with each such part replaced by kMask.
  std::string mask(std::string_view text) const;

 private:
  struct Values;
  std::unique_ptr<Values> values_;
};

}  // namespace tfreach::ingest
