// The files at the top of a checkout that tell of its workspaces.
#include "tests/fuzz/harness.hpp"

namespace tfreach::fuzz {

void run(std::string_view input) {
  write_file("app/main.tf", "terraform {\n  backend \"s3\" {}\n}\nvariable \"vpc_id\" {}\n");
  write_file("app/prod.tfvars", "vpc_id = \"vpc-1\"\n");
  write_file("net/main.tf", "terraform {\n  backend \"local\" {}\n}\noutput \"vpc_id\" { value = 1 }\n");
  read_checkout(input, {"tfreach.hcl", "CODEOWNERS", "atlantis.yaml"});
}

}  // namespace tfreach::fuzz
