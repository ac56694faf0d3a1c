#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ingest/read/inputs.hpp"
#include "query/gaps.hpp"

namespace tfreach::preview {

// The two trees of a preview.
struct Request {
  std::string checkout = ".";  // the edited one, which is not trusted
  std::string from;            // the base as a directory, or else
  std::string base;            // as a Git revision of the checkout
};

// One workspace, as the two trees define it.
struct DefinedTwice {
  std::optional<ingest::DefinedWorkspace> base;    // nothing if the edit adds it
  std::optional<ingest::DefinedWorkspace> edited;  // nothing if the edit takes it away
  bool is_edited = false;                          // a file that it reads may differ
};

// A workspace's source in both trees.
struct Sources {
  std::optional<ingest::Inputs> base;
  std::optional<ingest::Inputs> edited;
  std::string base_problem;  // why that tree could not be read
  std::string edited_problem;
};

// Finds the workspaces of both trees, under the names that the store has for them, and reads their source.
class Trees {
 public:
  Trees(query::Session& session, const Request& request);

  const std::map<std::string, DefinedTwice>& workspaces() const { return workspaces_; }
  const query::Gaps& gaps() const { return gaps_; }  // of the trees as a whole

  // Several threads may call it at once.
  Sources read(const std::string& workspace) const;

 private:
  std::shared_ptr<const ingest::Estate> base_;
  std::shared_ptr<const ingest::Estate> edited_;
  std::map<std::string, DefinedTwice> workspaces_;
  query::Gaps gaps_;
};

}  // namespace tfreach::preview
