#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "ingest/language/hcl/syntax.hpp"
#include "schema/declared_graph.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {

// The line on which a file stops parsing, as written. It may hold a secret, so it is kept apart from the message.
struct FaultyLine {
  std::string text;
  std::size_t number = 0;
  std::size_t column = 0;  // from 0
  bool in_heredoc = false;
};

// The source of a module cannot be used. The workspace's other inputs still can.
class SourceError : public WorkspaceError {
 public:
  explicit SourceError(const std::string& message, std::shared_ptr<const FaultyLine> line = nullptr)
      : WorkspaceError(message), line_(std::move(line)) {}

  const std::shared_ptr<const FaultyLine>& line() const { return line_; }  // null but for a syntax error

 private:
  std::shared_ptr<const FaultyLine> line_;
};

struct SourceFile {
  std::string name;  // relative to the root module
  std::string text;
  hcl::Body body;

  Place place(hcl::Range range) const { return {name, range.line}; }
  SourceError error(hcl::Range range, const std::string& message) const {
    return SourceError(name + ':' + std::to_string(range.line) + ": " + message);
  }
  [[noreturn]] void fail(hcl::Range range, const std::string& message) const { throw error(range, message); }
};

}  // namespace tfreach::ingest
