#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "preview/stored.hpp"
#include "preview/trees.hpp"

namespace tfreach::preview {

// Which workspace reads which: by the store's links, and for a reader that the edit adds, by the backends of the trees.
class EstateLinks {
 public:
  EstateLinks(std::vector<StoredLink> links, const Trees& trees);

  std::span<const StoredLink> of_reader(const std::string& workspace, const Address& reader) const;
  const std::set<std::string>& producers_of(const std::string& workspace) const;

  // Each is empty unless exactly one workspace fits. `root` is that of the workspace that names the backend.
  std::string with_backend(const ingest::Backend& backend, const std::string& root) const;
  std::string with_root(const std::string& root) const;
  std::string with_name(const std::string& name) const;  // `name` is as the trees have it

  // The workspaces that may be edited and all in the trees that read them, directly or not, each after those that it
  // reads.
  std::vector<std::string> reached_in_order() const;

 private:
  const Trees& trees_;
  std::map<std::pair<std::string, std::string>, std::vector<StoredLink>> by_reader_;
  std::map<std::string, std::set<std::string>> producers_;
  std::multimap<std::string, std::string> by_state_;
  std::multimap<std::string, std::string> by_root_;
  std::multimap<std::string, std::string> by_defined_name_;
};

}  // namespace tfreach::preview
