#pragma once

#include <string>

#include "query/graph/drawing.hpp"

namespace tfreach::cli {

// Arrows point from a dependent to its dependency, which stands above it or to its left.
std::string render_dot(const query::Drawing& drawing);
std::string render_mermaid(const query::Drawing& drawing);

}  // namespace tfreach::cli
