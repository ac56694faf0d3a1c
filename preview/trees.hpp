#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ingest/read/inputs.hpp"
#include "preview/asked_files.hpp"
#include "preview/definitions.hpp"
#include "query/gaps.hpp"

namespace tfreach::preview {

// A workspace's source in both trees.
struct Sources {
  std::optional<ingest::Inputs> base;
  std::optional<ingest::Inputs> edited;
  std::string base_problem;  // why that tree could not be read
  std::string edited_problem;
  std::shared_ptr<AskedFiles> base_data;  // null without a base
  // The calls whose module only one tree has. Both are read as if they lacked it, so that like is compared with like.
  std::set<ModulePath> left_out;

  // Whether a data file differs that the evaluation of the base has read.
  bool data_differs() const;
};

// Finds the workspaces of both trees, under the names that the store has for them, and reads their source.
class Trees {
 public:
  Trees(query::Session& session, const Request& request);

  const std::map<std::string, DefinedTwice>& workspaces() const { return workspaces_; }
  const query::Gaps& gaps() const { return gaps_; }  // of the trees as a whole
  const TreeFiles& files() const { return files_; }
  std::size_t stored_count() const { return stored_.size(); }

  // Several threads may call it at once.
  Sources read(const std::string& workspace) const;

  // Whether a workspace's source and data files were those of the base at this revision. False if that is not known.
  bool was_as_in_base(const DefinedTwice& defined, const Sources& sources, const std::string& revision);

  // How many of these files and directories differ between the trees. The paths are as the workspace's base reads them.
  std::size_t count_edited(const DefinedTwice& defined, const Sources& sources, const std::set<std::string>& paths);

 private:
  query::Gaps compare(const std::string& name, DefinedTwice& defined) const;
  bool calls_module_outside(const ingest::DefinedWorkspace& defined, const ingest::DefinedSource& source) const;
  void read_into(Sources& sources, const DefinedTwice& defined) const;

  std::vector<StoredDefinition> stored_;
  TreeFiles files_;
  ingest::ReadOptions options_{.is_compared = true};
  std::shared_ptr<const ingest::Estate> base_;
  std::shared_ptr<const ingest::Estate> edited_;
  std::map<std::string, DefinedTwice> workspaces_;
  query::Gaps gaps_;
};

}  // namespace tfreach::preview
