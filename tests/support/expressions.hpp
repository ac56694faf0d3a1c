#pragma once

#include <string>
#include <string_view>

namespace tfreach::test {

// What an expression gives: `error`, or its type and value, as in `list(string) ["a",null]`. Every name is opaque, and
// is printed as `?`.
std::string typed_value_of(std::string_view expression);

// The attributes that leave an expression unknown, as in `a.id b.output.on?`, where `?` marks one that only may. It can
// read two objects, `terraform_data.a` and `terraform_data.b`, which `@a` and `@b` stand for. The input of each is
//
//   { text = "p", on = true, list = tolist(["p"]), tuple = ["p"], set = toset(["p"]), map = tomap({ k = "p" }) }
std::string unknown_with(std::string_view expression, const std::string& terraform_version = "1.15.5");

}  // namespace tfreach::test
