#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "query/session.hpp"

namespace tfreach::query {

// A subject that need not exist any more.
struct Name {
  std::optional<std::string> workspace;
  std::string text;  // an address as Terraform prints it, or an identifier
};

Name read_name(Session& session, std::string_view subject);

// Whether the address is `outer`, one of its instances, or inside it.
bool lies_within(std::string_view address, std::string_view outer);

}  // namespace tfreach::query
