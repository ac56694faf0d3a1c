#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ingest/language/value.hpp"
#include "ingest/read/document/file_system.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// A file of values for root variables.
struct VarFile {
  SourceFile file;
  std::string problem;  // why it cannot be used; empty if it can

  // Fills in the body, or else the problem. The problem never quotes the file, whose lines are values.
  void parse();
};

// Whether Terraform loads a file of this name from the root module's directory by itself.
bool is_automatic_var_file(std::string_view name);
// Those of these names that Terraform loads by itself, in its order.
std::vector<std::string> automatic_among(std::vector<std::string> names);

// The files that Terraform loads by itself from the root module's `directory`, and then the `named` ones, which are
// relative to it, as for `-var-file`. Each overrides those before it. They are not yet parsed.
std::vector<VarFile> load_var_files(const std::string& directory, const std::vector<std::string>& named,
                                    const FileSystem& disk = whole_disk());

// Fills `workspace.variable_origins` for the root module's variables. Their values come from the plan if there is one,
// and else from the files. Returns false if a file could not be used, since it may have overridden any earlier value.
bool assign_root_variables(std::vector<VarFile> files, Workspace& workspace, const FileSystem& disk = whole_disk());

// Gives a root variable a value, which may be opaque in whole or in part.
void assign_variable(const Declaration& variable, const Value& value, VariableOrigin origin, Workspace& workspace);

// The value as JSON, with null for each opaque part.
Json known_part(const Value& value, JsonArena& arena);

}  // namespace tfreach::ingest
