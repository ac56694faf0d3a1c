#pragma once

#include <string_view>

#include "schema/address.hpp"

namespace tfreach::ingest {

// What the built-in catalogue says of a schema path, by the letters of docs/catalogue.md; `?` where it is silent.
char role_of(const Address& address, std::string_view path);

bool may_be_argument(const Address& address, std::string_view attribute);

}  // namespace tfreach::ingest
