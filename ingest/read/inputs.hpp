#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ingest/read/discovery/discovery.hpp"
#include "ingest/read/input_digest.hpp"
#include "ingest/read/source/module_tree.hpp"
#include "ingest/read/terragrunt/unit_cache.hpp"
#include "ingest/workspace/workspace.hpp"
#include "schema/masked_instance.hpp"

namespace tfreach::ingest {

struct ReadOptions {
  Kept kept = Kept::settings;
  std::size_t max_size = kDefaultMaxDocumentSize;
  std::shared_ptr<UnitCache> unit_cache = std::make_shared<UnitCache>();  // one for the whole run
  std::span<const MaskedInstance> masked_earlier;                         // what the last snapshot masked
  bool has_unit_graph = false;    // this run or the store has Terragrunt's graph
  bool is_compared = false;       // a preview compares it with another tree
  std::set<ModulePath> left_out;  // the module calls to take as not installed
};

struct Inputs {
  Workspace workspace;
  InputDigest before_analysis;
  std::shared_ptr<CheckoutFiles> data_files;  // the workspace's; null without source

  // Of all that has been read, which includes the data files once the workspace is analysed.
  InputDigest digest() const;
};

// Reads and merges one workspace's files, and adds to `notices` what was skipped in them. Throws a WorkspaceError.
Inputs read_inputs(const WorkspaceFiles& files, const ReadOptions& options, std::vector<std::string>& notices);

// The same from a checkout alone: the workspace's source, var files, backend and data files, with no instances.
Inputs read_defined(const std::shared_ptr<const Estate>& estate, const DefinedWorkspace& defined,
                    const ReadOptions& options = {});

// What `read_defined` would read, at a fraction of its cost.
struct DefinedSource {
  InputDigest digest;                 // without the data files
  std::optional<ModuleTree> modules;  // nothing if the source cannot be used
};
DefinedSource skim_defined(const std::shared_ptr<const Estate>& estate, const DefinedWorkspace& defined,
                           const ReadOptions& options);

// The digest alone, which is far quicker. It takes in the data files that went into an earlier digest.
InputDigest digest_inputs(const WorkspaceFiles& files, const ReadOptions& options, const std::string& earlier,
                          std::vector<std::string>& notices);

}  // namespace tfreach::ingest
