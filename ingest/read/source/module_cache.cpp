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

// Of text, whose syntax trees are many times as large. The module that has gone unused for longest makes room.
constexpr std::size_t kMaxCachedBytes = std::size_t{4} << 20;
constexpr std::size_t kBytesOfCachedFile = 256;  // so that the limit also bounds the number of empty files

class ModuleCache {
 public:
  using Key = std::pair<std::uint64_t, std::uint64_t>;

  // A thread that needs a module waits for the one that is parsing it.
  struct Slot {
    std::mutex parsing;
    std::shared_ptr<const ModuleDefinitions> module;  // null until then, and if it has an error
  };

  std::shared_ptr<Slot> slot_for(Key key, std::size_t bytes) {
    auto slot = std::make_shared<Slot>();
    if (bytes > kMaxCachedBytes) return slot;
    const std::scoped_lock lock(mutex_);
    if (const auto found = by_key_.find(key); found != by_key_.end()) {
      by_use_.splice(by_use_.end(), by_use_, found->second);
      return found->second->slot;
    }
    for (bytes_ += bytes; bytes_ > kMaxCachedBytes; by_use_.pop_front()) {
      bytes_ -= by_use_.front().bytes;
      by_key_.erase(by_use_.front().key);
    }
    by_key_.emplace(key, by_use_.insert(by_use_.end(), Entry{key, bytes, slot}));
    return slot;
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
  const auto slot = cache.slot_for({hash.high64, hash.low64}, bytes);
  const std::scoped_lock lock(slot->parsing);
  if (!slot->module) slot->module = std::make_shared<const ModuleDefinitions>(std::move(files));
  return slot->module;
}

}  // namespace tfreach::ingest
