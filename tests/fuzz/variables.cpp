// A root module's var files in both syntaxes, its backend file, and its declarations.
#include "tests/fuzz/harness.hpp"

namespace tfreach::fuzz {

void run(std::string_view input) {
  read_checkout(input, {"app/envs/prod.tfvars", "app/terraform.tfvars.json", "app/envs/prod.tfbackend", "app/main.tf"});
}

}  // namespace tfreach::fuzz
