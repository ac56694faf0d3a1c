#pragma once

#include <cstddef>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/language/data_files.hpp"
#include "ingest/read/source/checkout.hpp"

namespace tfreach::ingest {

inline constexpr std::size_t kMaxDataFileBytes = std::size_t{8} << 20;
inline constexpr std::size_t kMaxDataBytes = std::size_t{64} << 20;  // of one workspace's data files together
inline constexpr std::size_t kMaxDataEntries = 200'000;              // in all the directories that are listed for it
inline constexpr std::size_t kMaxDataDepth = 64;

// What a reader has found on the disk, as one hash for each fact, in order. It goes into the digest of the inputs.
class Observations {
 public:
  void add(std::string_view fact);
  const std::string& hashes() const { return hashes_; }

 private:
  std::string hashes_;
};

// The data files of one workspace, read when they are first asked for, and only inside the areas of its Checkout.
//
// Which files matter is known only after evaluation, yet the next ingest must see without evaluating whether one has
// changed. So every answer comes from two kinds of step, listing a directory and reading a file, and the *journal*
// records those steps. The next ingest replays them. If they give the same digest, evaluation would take the same steps
// and get the same answers.
//
// The journal is stored, and a path may be made of a secret, so it has no names. Entries are numbered as they are
// found, and it lists the numbers of those that were opened. After `file("conf/a.yaml")` it may be `0 2 4 7`: find the
// areas, list the first, list its entry `conf`, read the entry `a.yaml` of that.
class CheckoutFiles : public DataFiles {
 public:
  explicit CheckoutFiles(Checkout checkout);

  Kind kind_of(const std::string& path) override;
  const std::string* read(const std::string& path) override;
  std::optional<std::vector<std::string>> list(const std::string& path) override;
  std::optional<std::string> working_directory() override;

  const Checkout& checkout() const { return checkout_; }

  const std::string& journal() const { return journal_; }  // empty if nothing was asked
  void replay(std::string_view journal);
  const std::string& observed() const { return observed_.hashes(); }  // a hash of each fact that the steps found

 private:
  struct Entry {
    std::size_t number = 0;
    std::filesystem::path real;  // without links; empty if it may not be opened
    Kind kind = Kind::unknown;
    bool opened = false;
    std::optional<std::string> bytes;
    std::optional<std::map<std::string, std::size_t>> children;
  };

  std::filesystem::path absolute(const std::string& path);
  const Entry& find(const std::filesystem::path& path);
  const Entry& open(std::size_t number);
  void find_areas();
  void read_bytes_of(Entry& file);
  void list_children_of(Entry& directory);
  Entry entry_in(const std::filesystem::path& directory, const FileSystem::Entry& found) const;

  Checkout checkout_;
  Checkout::Layout layout_;
  std::deque<Entry> entries_;
  std::size_t bytes_read_ = 0;
  std::string journal_;
  Observations observed_;
};

}  // namespace tfreach::ingest
