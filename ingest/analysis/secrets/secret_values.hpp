#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/analysis/secrets/credentials.hpp"

namespace tfreach::ingest {

// Stands for text that is not stored.
inline constexpr std::string_view kMask = "***";

// A shorter number is a setting far more often than a secret, and equals one only by chance.
inline constexpr std::size_t kShortestSecretNumber = 4;

// The text with each of these parts replaced by kMask.
std::string mask_spans(std::string_view text, std::vector<TextSpan> spans);

// A set of secret texts. Markers miss copies, so every text is checked against them.
class SecretValues {
 public:
  SecretValues();
  SecretValues(SecretValues&&) noexcept;
  ~SecretValues();

  // The value, as it is and as it is escaped or encoded on its way into other texts, and its digests.
  void add(std::string_view value);
  // Each half of that alone.
  void add_spellings(std::string_view value);
  void add_digests(std::string_view text);

  bool empty() const;

  // Whether the text equals or contains a sensitive value (under 8 characters: equals), or looks like a credential.
  bool is_secret(std::string_view text) const;
  // The first half of that test alone.
  bool holds_value(std::string_view text) const;
  // Where those parts are. They may overlap.
  std::vector<TextSpan> find(std::string_view text, TextKind kind = TextKind::data) const;
  std::string mask(std::string_view text) const;

 private:
  struct Values;
  std::unique_ptr<Values> values_;
};

}  // namespace tfreach::ingest
