#pragma once

#include <stdexcept>
#include <string>

#include "schema/enum_names.hpp"

namespace tfreach {

// What kind of thing went wrong, for programs: `error.code` under --json.
enum class ErrorCode { failed, usage, input, store, not_found, ambiguous, sql, timeout, limit, internal };
constexpr auto names_of(ErrorCode) {
  return name_list("failed", "usage", "input", "store", "not_found", "ambiguous", "sql", "timeout", "limit",
                   "internal");
}

// Stops the command. The message is complete: what went wrong, where, and what to do. It never holds a value.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : runtime_error(message) {}
  Error(ErrorCode code, const std::string& message) : runtime_error(message), code_(code) {}

  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_ = ErrorCode::failed;
};

// Fails one workspace: an ingest reports it, keeps that workspace's earlier snapshot and carries on.
class WorkspaceError : public Error {
 public:
  explicit WorkspaceError(const std::string& message) : Error(ErrorCode::input, message) {}
};

}  // namespace tfreach
