#include "query/graph/annotation.hpp"

#include <algorithm>

#include "schema/address.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"

namespace tfreach::query {
namespace {

// Deeper in a block, names such as `labels` select things, as do the tags in a filter.
bool is_tag(const AttributePath& path, std::string_view root, std::string_view type) {
  if (follows(Convention::tags, root, type)) return true;
  if (path.size() > 1 && follows(Convention::tag_block, root, type)) return true;
  const auto tags = std::find(path.begin() + 1, path.end(), PathStep("tags"));
  return tags != path.end() && std::find(path.begin(), tags, PathStep("filter")) == tags;
}

}  // namespace

Annotation annotation_in(std::string_view argument, std::string_view address) {
  const AttributePath path = parse_attribute_path(argument);
  if (path.empty()) return Annotation::none;
  if (is_tag(path, root_of(argument), {})) {
    const std::optional<Address> block = parse_address(address);
    return !block || is_tag(path, root_of(argument), block->type) ? Annotation::tag : Annotation::none;
  }
  return path.back() == PathStep("description") || argument == "comment" ? Annotation::description : Annotation::none;
}

}  // namespace tfreach::query
