#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/analysis/preview/kept_values.hpp"

namespace tfreach::ingest {

// The kept values of an object, by the paths that they have in its configuration. Most nested blocks are sets, which a
// state has in an order of its own: what is written as `ingress[0]` may be stored as `ingress[2]`. So on the way into a
// block, it looks for the stored one that agrees with it.
class StoredBlocks {
 public:
  explicit StoredBlocks(const KeptValues* kept) : kept_(kept) {}

  // Until `leave`, `path[index]` stands for the block that the base tree has in `written` at `old_index`.
  void enter(const std::string& path, std::size_t index, const Value& written, std::size_t old_index);
  void leave() { entered_.pop_back(); }

  // As KeptValues has them.
  std::optional<Value> whole(const std::string& path) const;
  std::optional<std::size_t> length(const std::string& path) const;
  bool is_null(const std::string& path) const;

  // Whether the provider has kept these blocks in another order, and so takes them for a set.
  bool has_other_order(const std::string& path, const Value& written) const;

 private:
  struct Entered {
    std::string path;
    std::size_t index = 0;
    Value written;
    std::size_t old_index = 0;
    mutable std::optional<std::optional<std::string>> stored;  // looked for on first use, as few blocks are edited
  };

  std::optional<std::string> stored_path(const std::string& path, std::size_t depth) const;
  std::optional<std::size_t> stored_index(const std::string& list, const Value& written, std::size_t index) const;
  bool agrees(const std::string& stored, const Value& block) const;

  const KeptValues* kept_;
  std::vector<Entered> entered_;
};

}  // namespace tfreach::ingest
