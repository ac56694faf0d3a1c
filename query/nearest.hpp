#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tfreach::query {

// The positions of the few names that `text` most likely was meant to be, best first: those within a few edits of it,
// and those that contain it, as an address does when its module was left out.
std::vector<std::size_t> nearest(std::string_view text, const std::vector<std::string>& names);

}  // namespace tfreach::query
