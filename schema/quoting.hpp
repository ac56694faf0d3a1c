#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tfreach {

// The text as an HCL string literal, as Terraform writes an instance key.
std::string quote_hcl(std::string_view text);

// Takes a string literal, in HCL or Go quoting, off the front of `rest`. Nothing if there is no whole one.
std::optional<std::string> take_quoted(std::string_view& rest);

// Takes an HCL identifier off the front of `rest`. Empty if there is none.
std::string_view take_name(std::string_view& rest);

// Unicode NFC, the form in which Terraform holds every string. A byte that is not UTF-8 becomes U+FFFD.
std::string normalize(std::string text);

}  // namespace tfreach
