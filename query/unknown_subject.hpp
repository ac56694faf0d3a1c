#pragma once

#include <string_view>

#include "query/session.hpp"
#include "schema/error.hpp"

// The errors for a name that the store does not have. Each suggests what may have been meant.
namespace tfreach::query {

// If the text once named something, the error says until when instead.
Error unknown_subject(Session& session, std::string_view text);

Error unknown_workspace(Session& session, std::string_view name);

}  // namespace tfreach::query
