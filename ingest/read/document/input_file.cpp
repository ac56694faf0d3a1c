#include "ingest/read/document/input_file.hpp"

#include "ingest/read/document/bytes.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {

std::string load_bytes(const InputFile& file, std::size_t max_size) {
  if (!file.problem.empty()) throw WorkspaceError(file.problem);
  return file.content ? std::move(*file.content) : read_bytes(file.path, max_size);
}

Document load_document(const InputFile& file, std::size_t max_size) {
  return find_document(unpack_text(load_bytes(file, max_size), file.path, max_size), file.path);
}

}  // namespace tfreach::ingest
