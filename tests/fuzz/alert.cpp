// The text that `tfreach find` reads, and each near spelling that it tries for what stands in it.
#include "query/find/alert.hpp"

#include "schema/identifier.hpp"
#include "tests/fuzz/harness.hpp"

namespace tfreach::fuzz {

void run(std::string_view input) {
  for (const query::Mention& mention : query::mentions_in(input)) {
    require(!mention.text.empty(), "a mention is empty");
    canonical_identifier(mention.text, shape_of(mention.text));
    address_in_host_name(mention.text);
    role_of_session(mention.text);
    bucket_of_object(mention.text);
    enclosing_identifiers(mention.text);
    range_has(mention.text, "10.0.0.1");
  }
}

}  // namespace tfreach::fuzz
