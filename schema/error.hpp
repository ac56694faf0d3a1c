#pragma once

#include <stdexcept>

namespace tfreach {

// Stops the command. The message is complete: what went wrong, where, and what to do. It never holds a value.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Fails one workspace: an ingest reports it, keeps that workspace's earlier snapshot and carries on.
class WorkspaceError : public Error {
 public:
  using Error::Error;
};

}  // namespace tfreach
