#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "ingest/language/json.hpp"

namespace tfreach::ingest {

// Stands for text that is not stored.
inline constexpr std::string_view kMask = "***";

// The values that one workspace's inputs mark as sensitive. Markers miss copies, so every text is checked against them.
class Secrets {
 public:
  Secrets();
  Secrets(Secrets&&) noexcept;
  ~Secrets();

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

// Whether an argument, attribute, variable or key of this name usually holds a secret: `password`, `api_token`.
bool is_secret_name(std::string_view name);

// Whether an argument or attribute at this path holds an identifier or a tag, which a store keeps by default.
bool is_identifier_path(std::string_view path);

}  // namespace tfreach::ingest
