#include "ingest/read/terragrunt/unit_cache.hpp"

#include <utility>

#include "ingest/read/source/parse_file.hpp"

namespace tfreach::ingest {

std::shared_ptr<const hcl::Body> UnitCache::body_of(const SourceFile& file) {
  const std::lock_guard lock(mutex_);
  auto& body = bodies_[{file.name.ends_with(".json"), file.text}];
  if (!body) {
    SourceFile parsed{.name = file.name, .text = file.text};
    parse_file(parsed, hcl::parse_json_terragrunt);
    body = std::make_shared<const hcl::Body>(std::move(parsed.body));
  }
  return body;
}

}  // namespace tfreach::ingest
