#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/read/discovery/discovery.hpp"
#include "ingest/read/discovery/root_fit.hpp"

namespace tfreach::ingest {

// A root module of one of the run's checkouts.
struct RootModule {
  std::shared_ptr<const Estate> estate;
  std::vector<const DefinedWorkspace*> workspaces;  // at least one
  std::string directory;                            // absolute
  bool takes_guesses = false;                       // its checkout was given with --source, so it is meant to be paired

  const std::string& path() const { return workspaces.front()->root; }
  const TopAddresses& addresses() const;  // read on first use, by any thread

  mutable std::once_flag once;
  mutable TopAddresses declared;
};

// Why an export is taken for a workspace of a checkout, the surest first. The last four are guesses.
enum class Ground {
  backend,     // a saved plan records the workspace's backend
  state_path,  // the state lies where that backend puts it
  in_root,     // the export lies in the root module's own directory
  name,        // it has the workspace's name
  root_path,   // it has the root module's path as its name
  path_end,    // its path ends in that of the state, as in a folder with several buckets
  path_start,  // the state's path ends in its path, as in a copy of one folder of a bucket
  root_name,   // its name holds the root module's path
  addresses,
};

struct Match {
  const RootModule* root = nullptr;
  const DefinedWorkspace* defined = nullptr;  // null if only the root is known
  Ground ground = Ground::addresses;
  std::size_t extent = 0;     // of the agreement: the length of the path, or the number of addresses
  std::string cli_workspace;  // set if the export is of a CLI workspace that the checkout does not define

  bool is_guess() const { return ground > Ground::root_path; }
  bool is_surer_than(const Match& other) const;
};

// Finds which of the checkouts' workspaces one export belongs to, without regard to the other exports.
class Matcher {
 public:
  explicit Matcher(const std::deque<RootModule>& roots);

  // The best match with each root that fits best: none, one, or several where that cannot be told.
  std::vector<Match> match(const WorkspaceFiles& files, std::size_t max_size) const;

 private:
  // Where the state of a workspace may lie. With a `*`, which stands for the name of a CLI workspace, there are many.
  struct StatePath {
    const RootModule* root;
    const DefinedWorkspace* defined;
    std::string path;
    std::string bucket;         // empty if it is not known
    std::string cli_workspace;  // as in a Match
    std::size_t star = std::string::npos;
  };

  void add_paths(const RootModule& root, const DefinedWorkspace& defined);
  void match_state_path(const std::string& path, std::size_t own_size, std::vector<Match>& matches) const;
  void match_backend(const Backend& backend, std::vector<Match>& matches) const;
  void match_name(const WorkspaceFiles& files, std::vector<Match>& matches) const;
  std::vector<Match> match_addresses(const TopAddresses& recorded) const;
  std::vector<Match> check_by_addresses(std::vector<Match> matches, const TopAddresses& recorded) const;

  const std::deque<RootModule>& roots_;
  std::vector<StatePath> paths_;
  std::set<std::string, std::less<>> buckets_;
};

// Whether `word` stands in `text` with no letter or digit next to it: `prod` in `envs/prod.tfvars`, not in `preprod`.
bool has_word(std::string_view text, std::string_view word);

}  // namespace tfreach::ingest
