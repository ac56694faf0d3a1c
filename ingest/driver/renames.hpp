#pragma once

#include <SQLiteCpp/Database.h>

#include <map>
#include <string>
#include <vector>

// Recognises, at the end of an ingest, a state that the store has under another name.
namespace tfreach::ingest {

// What an ingest looked at and found.
struct IngestRun {
  struct Workspace {
    bool committed = false;
    bool added = false;
    std::string earlier_name;  // that its place had, if that was another
  };
  std::map<std::string, Workspace> workspaces;  // by name, failed ones too
  std::vector<std::string> paths;
};

struct Recognition {
  std::string renamed_from;  // empty unless the histories were joined
  std::vector<std::string> notices;
  std::vector<std::string> warnings;
};

// Renames where that is beyond doubt. The result has each committed workspace, by name.
std::map<std::string, Recognition> recognise_renames(SQLite::Database& database, const IngestRun& run);

}  // namespace tfreach::ingest
