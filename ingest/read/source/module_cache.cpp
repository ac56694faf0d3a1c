#include "ingest/read/source/module_cache.hpp"

#include <xxhash.h>

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <utility>

namespace tfreach::ingest {
namespace {

// This counts bytes of text, whose syntax trees are many times as large. The least recently used module makes room.
constexpr std::size_t kMaxCachedBytes = std::size_t{4} << 20;
constexpr std::size_t kBytesOfCachedFile = 256;  // so that the limit also bounds the number of empty files

class ModuleCache {
 public:
  using Key = std::pair<std::uint64_t, std::uint64_t>;

  // A thread that needs a module waits for the one that is parsing it.
  struct Slot {
    std::mutex parsing;
    std::weak_ptr<const ModuleDefinitions> in_use;
    std::shared_ptr<const ModuleDefinitions> kept;
  };

  // Returns the module's slot, and whether to keep the module in it. A module is kept only once it is asked for a
  // second time, because most roots are read once, and keeping those took 39 MB on 900 workspaces.
  std::pair<std::shared_ptr<Slot>, bool> slot_for(Key key, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    const auto [found, is_new] = by_key_.try_emplace(key);
    if (is_new) found->second = by_use_.insert(by_use_.end(), Entry{key, 0, std::make_shared<Slot>()});
    by_use_.splice(by_use_.end(), by_use_, found->second);
    Entry& entry = by_use_.back();
    const bool keeps = !is_new && bytes <= kMaxCachedBytes;
    bytes_ -= std::exchange(entry.bytes, keeps ? bytes : kBytesOfCachedFile);
    for (bytes_ += entry.bytes; bytes_ > kMaxCachedBytes; by_use_.pop_front()) {
      bytes_ -= by_use_.front().bytes;
      by_key_.erase(by_use_.front().key);
    }
    return {entry.slot, keeps};
  }

 private:
  struct Entry {
    Key key;
    std::size_t bytes = 0;
    std::shared_ptr<Slot> slot;
  };

  std::mutex mutex_;
  std::list<Entry> by_use_;  // the latest last
  std::map<Key, std::list<Entry>::iterator> by_key_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::shared_ptr<const ModuleDefinitions> parse_module(std::vector<SourceFile> files) {
  static ModuleCache cache;
  std::vector<XXH128_hash_t> hashes;
  std::size_t bytes = 0;
  for (const SourceFile& file : files) {
    hashes.push_back(XXH3_128bits(file.name.data(), file.name.size()));
    hashes.push_back(XXH3_128bits(file.text.data(), file.text.size()));
    bytes += file.text.size() + kBytesOfCachedFile;
  }
  const XXH128_hash_t hash = XXH3_128bits(hashes.data(), hashes.size() * sizeof(XXH128_hash_t));
  const auto [slot, keeps] = cache.slot_for({hash.high64, hash.low64}, bytes);
  const std::scoped_lock lock(slot->parsing);
  std::shared_ptr<const ModuleDefinitions> module = slot->in_use.lock();
  if (!module) slot->in_use = module = std::make_shared<const ModuleDefinitions>(std::move(files));
  if (keeps) slot->kept = module;
  return module;
}

}  // namespace tfreach::ingest
