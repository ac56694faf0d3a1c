#pragma once

#include <string_view>

#include "ingest/language/hcl/parser.hpp"
#include "ingest/workspace/source_file.hpp"

namespace tfreach::ingest {

// What a file whose name ends in `.json` is parsed with.
using JsonSyntax = hcl::Body (*)(std::string_view text);

// Fills in the body. Throws a SourceError.
void parse_file(SourceFile& file, JsonSyntax parse_json = hcl::parse_json_body);

// The same for a file of settings: a var file, a backend file or `tfreach.hcl`. It also throws where bare carriage
// returns hide all the settings in one comment.
void parse_settings_file(SourceFile& file);

}  // namespace tfreach::ingest
