#pragma once

#include <string>

#include "ingest/language/evaluation_context.hpp"

namespace tfreach::ingest {

// As `file` reads it. Throws InvalidCall, or Unevaluable after noting the path in `context.unread_files`.
const std::string& read_text_file(const std::string& path, EvaluationContext& context);

}  // namespace tfreach::ingest
