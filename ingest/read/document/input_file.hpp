#pragma once

#include <memory>
#include <string>

#include "ingest/read/document/document.hpp"

namespace tfreach::ingest {

// A file that discovery has looked into.
struct InputFile {
  std::string path;  // as messages show it
  DocumentKind kind = DocumentKind::unknown;
  std::string problem;                   // why it cannot be ingested, where that is known already
  std::shared_ptr<std::string> content;  // the bytes of a pipe, which can be read only once
  bool sealed = false;                   // its problem is that only Terraform or OpenTofu can open it
};

// Each throws a WorkspaceError, and can be called once for a pipe.
std::string load_bytes(const InputFile& file, std::size_t max_size);
Document load_document(const InputFile& file, std::size_t max_size);

}  // namespace tfreach::ingest
