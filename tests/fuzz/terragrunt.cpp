// A Terragrunt unit, the file that it includes, its dependency and their module.
#include "tests/fuzz/harness.hpp"

namespace tfreach::fuzz {

void run(std::string_view input) {
  read_checkout(input, {"app/terragrunt.hcl", "root.hcl", "net/terragrunt.hcl", "modules/m/main.tf"});
}

}  // namespace tfreach::fuzz
