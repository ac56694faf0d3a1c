#pragma once

#include <string>

#include "preview/limits.hpp"

namespace tfreach::preview {

// The two trees of a preview.
struct Request {
  std::string checkout = ".";  // the edited one, which is not trusted
  std::string from;            // the base as a directory, or else
  std::string base;            // as a Git revision of the checkout
  Limits limits = {};
};

}  // namespace tfreach::preview
