#pragma once

#include <string_view>

namespace tfreach::query {

// Whether an object of this type holds data or key material that its replacement does not bring back.
bool is_stateful(std::string_view type);

}  // namespace tfreach::query
