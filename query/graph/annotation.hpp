#pragma once

#include <string_view>

namespace tfreach::query {

// An argument that only describes its resource.
enum class Annotation { none, tag, description };

// Of an argument of the block at that address. The type matters: the `tags` of a Google VM choose its firewall rules.
Annotation annotation_in(std::string_view argument, std::string_view address);

}  // namespace tfreach::query
