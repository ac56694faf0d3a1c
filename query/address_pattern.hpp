#pragma once

#include <string_view>

#include "schema/address.hpp"

namespace tfreach::query {

// Whether the address is what the pattern names, or lies in the module that it names. A key that the pattern leaves out
// stands for any key, so `module.m.aws_subnet.a[0]` names `module.m["k"].aws_subnet.a[0]`.
bool is_named_by(const Address& pattern, std::string_view address);

}  // namespace tfreach::query
