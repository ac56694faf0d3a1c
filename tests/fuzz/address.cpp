// Addresses and attribute paths: whatever parses must print to a text that parses to the same.
#include "schema/address.hpp"

#include "ingest/read/dot/steps.hpp"
#include "schema/attribute_path.hpp"
#include "tests/fuzz/harness.hpp"

namespace tfreach::fuzz {

void run(std::string_view input) {
  if (const auto address = parse_address(input)) {
    require(parse_address(to_string(*address)) == address, "an address changes through print and parse");
  }
  if (const auto module = parse_module_path(input)) {
    require(parse_module_path(to_string(*module)) == module, "a module path changes through print and parse");
  }
  const std::string path = to_string(parse_attribute_path(input));
  require(to_string(parse_attribute_path(path)) == path, "an attribute path changes through print and parse");
  ingest::read_step(input);
}

}  // namespace tfreach::fuzz
