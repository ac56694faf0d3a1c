// What `yamldecode` reads, and `yamlencode` of the result.
#include "ingest/language/evaluation_context.hpp"
#include "ingest/language/functions/function.hpp"
#include "ingest/language/functions/yaml_text.hpp"
#include "tests/fuzz/harness.hpp"

namespace tfreach::fuzz {

void run(std::string_view input) {
  try {
    ingest::encode_yaml(ingest::decode_yaml(std::string(input)));
  } catch (const ingest::InvalidCall&) {
    return;
  } catch (const ingest::Unevaluable&) {
    return;
  } catch (const ingest::TooMuchWork&) {
    return;
  }
}

}  // namespace tfreach::fuzz
