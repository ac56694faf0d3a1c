#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/read/estate/source_directory.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// The lines of a backend file or a var file. Throws a SourceError.
hcl::Body read_settings_body(const FileTree& tree, const std::string& path);

// The root's backend as `init` sees it with these files, which are relative to the root. An item of `backend_config`
// may also be `NAME=VALUE`. The var files count because OpenTofu lets a backend use variables and locals.
std::optional<Backend> backend_of_root(const FileTree& tree, const SourceDirectory& root,
                                       const std::vector<std::string>& backend_config,
                                       const std::vector<std::string>& var_files);

}  // namespace tfreach::ingest
