#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "ingest/analysis/secrets/secrets.hpp"
#include "ingest/language/hcl/syntax.hpp"
#include "schema/error.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::ingest {

// The source of a module cannot be used. The workspace's other inputs still can.
class SourceError : public WorkspaceError {
 public:
  using WorkspaceError::WorkspaceError;
};

struct SourceFile {
  std::string name;  // relative to the root module
  std::string text;
  hcl::Body body;

  Place place(hcl::Range range) const { return {name, range.line}; }
  [[noreturn]] void fail(hcl::Range range, const std::string& message) const;
};

// Fills in the body. A SourceError shows the line, masked, with a caret.
void parse_file(SourceFile& file, const Secrets& secrets);

}  // namespace tfreach::ingest
