#pragma once

#include <string_view>
#include <vector>

#include "ingest/analysis/secrets/text_shapes.hpp"

namespace tfreach::ingest {

// In data, `password = x` gives a password. In the code of an expression, `x` is a reference to one.
enum class TextKind { data, code };

// The parts of a text that have the shape of a credential, whether or not anything marks them. They may overlap.
std::vector<TextSpan> find_credentials(std::string_view text, TextKind kind = TextKind::data);

}  // namespace tfreach::ingest
