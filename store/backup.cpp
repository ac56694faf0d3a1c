#include "store/backup.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "store/connection.hpp"

namespace tfreach::store {
namespace {

// A file of mode 0600 beside the target, which goes away unless it is published.
class PartialFile {
 public:
  explicit PartialFile(const std::string& target)
      : target_(target),
        path_(std::filesystem::absolute(target).string() + ".partial-XXXXXX"),
        descriptor_(mkstemp(path_.data())) {
    if (descriptor_ < 0) throw failure();
  }
  ~PartialFile() {
    close(descriptor_);
    unlink(path_.c_str());
  }
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;

  const std::string& path() const { return path_; }

  void publish() {
    if (fsync(descriptor_) != 0 || std::rename(path_.c_str(), target_.c_str()) != 0) throw failure();
  }

 private:
  Error failure() const { return Error(fmt::format("cannot write {}: {}", target_, std::strerror(errno))); }

  std::string target_;
  std::string path_;
  int descriptor_;
};

void check_target(const std::string& path, const std::string& target) {
  std::error_code ignored;
  const std::string store = std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
  const std::string copy = std::filesystem::weakly_canonical(std::filesystem::absolute(target), ignored);
  for (const char* suffix : {"", "-wal", "-shm", "-journal", ".lock"}) {
    if (copy == store + suffix) throw Error(fmt::format("{} is a file of the store itself. Name another.", target));
  }
  // Another store would lose its history, and its log would be taken for the copy's. A sqlite3 shell removes the log
  // but leaves the lock file, so either is a sign of one.
  for (const char* suffix : {"-wal", ".lock"}) {
    if (!std::filesystem::exists(copy + suffix, ignored)) continue;
    throw Error(fmt::format("{} is in use as a store. Name another file, or remove it and its side files.", target));
  }
  try {
    holds_store(target);
  } catch (const Error&) {
    throw Error(
        fmt::format("{} is in the way, and is not an earlier backup. Name another file, or remove it.", target));
  }
}

}  // namespace

std::int64_t backup(const std::string& path, const std::string& target) {
  if (target.empty() || target == "-") throw Error("the backup needs the name of a file");
  check_target(path, target);
  Connection connection(path, Access::read);
  PartialFile copy(target);
  try {
    SQLite::Statement vacuum(connection.database(), "VACUUM INTO ?");
    vacuum.bind(1, copy.path());
    vacuum.exec();
  } catch (const SQLite::Exception& failure) {
    throw explain(failure, fmt::format("copying {} to {}", path, target));
  }
  connection.check_undisturbed();
  copy.publish();
  return static_cast<std::int64_t>(std::filesystem::file_size(target));
}

}  // namespace tfreach::store
