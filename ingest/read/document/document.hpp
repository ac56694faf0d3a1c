#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/read/document/kind.hpp"

namespace tfreach::ingest {

// The one export in a file. What stood around it is blanked or dropped, so lines and columns are still the file's.
struct Document {
  struct Key {
    std::string name;
    std::size_t offset = 0;  // in the text, after the opening quote
  };

  std::string name;  // the file, for messages
  std::string text;  // with kPadding spare capacity
  DocumentKind kind = DocumentKind::unknown;
  std::vector<Key> keys;             // of a JSON document's outer object
  std::vector<std::string> notices;  // what was skipped

  bool has(std::string_view key) const;

  // Throws a WorkspaceError with the file, line and column.
  [[noreturn]] void fail(std::size_t offset, std::string_view problem) const;
};

// Throws a WorkspaceError unless the text holds exactly one whole export.
Document find_document(std::string text, std::string name);

struct KindGuess {
  DocumentKind kind = DocumentKind::unknown;  // of the first export, or else of whatever the text is
  bool surrounded = false;                    // other text comes before it
  bool undecided = false;                     // more of the text could tell more
};

// Tells the kind from the start of a text, or from all of it.
KindGuess guess_kind(std::string text);

}  // namespace tfreach::ingest
