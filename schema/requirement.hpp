#pragma once

#include <string>
#include <string_view>

namespace tfreach {

// All that is known of the provider behind a resource: its source, and the constraints that its version meets. As text
// the two are joined by a space: `hashicorp/aws 5.100.0`, `hashicorp/aws >= 5.0, < 7.0`. Either may be empty.
struct Requirement {
  std::string_view source;
  std::string_view constraints;  // in Terraform's syntax; a term that is not constrains nothing

  static Requirement parse(std::string_view text);
  std::string text() const;

  bool admits(std::string_view version) const;
  bool admits_major(int major) const;  // any release of it
};

// 0 if the text is no version.
int major_of(std::string_view version);

// The source as catalogues name it: `hashicorp/aws` for `registry.opentofu.org/hashicorp/aws`, and for `aws`.
std::string short_source(std::string_view source);

}  // namespace tfreach
