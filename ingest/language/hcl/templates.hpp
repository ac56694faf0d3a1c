#pragma once

#include "ingest/language/hcl/expressions.hpp"
#include "ingest/language/hcl/scanner.hpp"

namespace tfreach::hcl {

// Each starts at the template's first character: a quote, `<<`, or the start of the text.
Tree read_quoted(Scanner& scanner);
Tree read_heredoc(Scanner& scanner);
Tree read_bare_template(Scanner& scanner);

}  // namespace tfreach::hcl
