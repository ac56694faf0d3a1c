#include "store/connection.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <span>

#include "store/migration.hpp"

namespace tfreach::store {
namespace {

constexpr mode_t kOwnerOnly = 0600;
constexpr int kBusyTimeoutMs = 10'000;
constexpr int kClosingTimeoutMs = 1'000;

// The header of a SQLite file.
constexpr char kSqliteMagic[] = "SQLite format 3";
constexpr std::size_t kHeaderSize = 100;
constexpr std::size_t kUserVersionOffset = 60;
constexpr std::size_t kApplicationIdOffset = 68;

Error system_error(std::string_view action, const std::string& path) {
  return Error(ErrorCode::store, fmt::format("cannot {} {}: {}", action, path, std::strerror(errno)));
}

Error not_a_store(const std::string& path) {
  return Error(ErrorCode::store,
               fmt::format("{} is not a tfreach store, and was left as it is. Name another file with --db.", path));
}

Error no_store(const std::string& path) {
  return Error(
      ErrorCode::store,
      fmt::format(
          "there is no store at {}. Make one with `tfreach ingest PATH`, or name another with --db or TFREACH_DB.",
          path));
}

void refuse_newer(int version, const std::string& path) {
  if (version <= latest_format()) return;
  throw Error(
      ErrorCode::store,
      fmt::format("{} is from a newer release of tfreach (store version {}; this release knows {}), and was left "
                  "as it is. Upgrade tfreach.",
                  path, version, latest_format()));
}

int big_endian(const unsigned char* bytes) {
  return static_cast<int>(std::uint32_t{bytes[0]} << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3]);
}

// SQLite gives its side files the mode of this one.
void create_empty(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, kOwnerOnly);
  if (descriptor < 0) throw system_error("create the store", path);
  fchmod(descriptor, kOwnerOnly);
  close(descriptor);
}

std::string real_path(const std::string& path) {
  const std::unique_ptr<char, decltype(&std::free)> resolved(realpath(path.c_str(), nullptr), std::free);
  if (!resolved) throw system_error("open the store", path);
  return resolved.get();
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool can_write_beside(const std::string& file) {
  return access(file.substr(0, file.rfind('/') + 1).c_str(), W_OK) == 0;
}

std::string immutable_uri(const std::string& file) {
  std::string uri = "file:";
  for (const unsigned char byte : file) uri += fmt::format("%{:02x}", byte);
  return uri + "?immutable=1";
}

// Reads through SQLite's own file layer. Closing a descriptor drops every lock that the process holds on that file, so
// SQLite puts off closing while another connection has one. Opened as immutable, a stranger's database gets no side
// files, and its journal is not replayed.
bool read_header(const std::string& path, std::span<unsigned char, kHeaderSize> header) {
  const SQLite::Database database(immutable_uri(real_path(path)), SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
  sqlite3_file* file = nullptr;
  sqlite3_file_control(database.getHandle(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  return file->pMethods->xRead(file, header.data(), kHeaderSize, 0) == SQLITE_OK;
}

}  // namespace

bool holds_store(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    if (errno == ENOENT) return false;
    throw system_error("open the store", path);
  }
  if (!S_ISREG(status.st_mode)) throw not_a_store(path);
  if (status.st_size == 0) return false;
  if (access(path.c_str(), R_OK) != 0) throw system_error("open the store", path);
  unsigned char header[kHeaderSize];
  if (!read_header(path, header) || std::memcmp(header, kSqliteMagic, sizeof kSqliteMagic) != 0 ||
      big_endian(header + kApplicationIdOffset) != kApplicationId) {
    throw not_a_store(path);
  }
  refuse_newer(big_endian(header + kUserVersionOffset), path);
  return true;
}

WriterLock::WriterLock(const std::string& store)
    : descriptor_(::open((store + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, kOwnerOnly)) {
  if (descriptor_ < 0) throw system_error("write beside the store", store);
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  const int reason = errno;
  close(descriptor_);
  errno = reason;
  if (reason != EWOULDBLOCK) throw system_error("lock the store", store);
  throw Error(ErrorCode::store,
              fmt::format("{} is locked: another tfreach is writing to it. Try again when that has finished.", store));
}

WriterLock::~WriterLock() { close(descriptor_); }

Connection::Connection(const std::string& path, Access access) : path_(path) {
  // Counting memory takes a lock for each allocation: 2 ms of a `blast`. Only `sql` needs it, for the limit that it has
  // set by now, and once SQLite is in use this has no effect.
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  if (!holds_store(path)) {
    if (access != Access::create) throw no_store(path);
    create_empty(path);
  }
  file_ = real_path(path);
  if (access != Access::read) lock_ = std::make_unique<WriterLock>(file_);
  try {
    open(access);
  } catch (const SQLite::Exception& failure) {
    throw explain(failure, path);
  }
}

// On closing, SQLite moves the log into the main file only if no reader is there. People copy that file alone, so a
// writer waits a moment for readers. Where that fails, the commits are safe in the log.
Connection::~Connection() {
  if (!lock_) return;
  sqlite3_busy_timeout(database_->getHandle(), kClosingTimeoutMs);
  sqlite3_wal_checkpoint_v2(database_->getHandle(), nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
}

void Connection::open(Access access) {
  // A reader needs the log's files, and cannot make them in a read-only directory. Where there is no log, the main
  // file holds every commit, and can be read without locks for as long as no log appears.
  unlocked_ =
      access == Access::read && !exists(file_ + "-wal") && !exists(file_ + "-journal") && !can_write_beside(file_);
  const int flags = (access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) | SQLITE_OPEN_NOMUTEX;
  database_ = unlocked_ ? std::make_unique<SQLite::Database>(immutable_uri(file_), flags | SQLITE_OPEN_URI)
                        : std::make_unique<SQLite::Database>(file_, flags, kBusyTimeoutMs);
  // Keeping the log's files on closing lets readers without write access work, even beside a later writer.
  int persist = 1;
  sqlite3_file_control(database_->getHandle(), "main", SQLITE_FCNTL_PERSIST_WAL, &persist);
  // The header may lag behind the log, so the version is read again.
  const int version = format_of(*database_);
  refuse_newer(version, path_);
  // Shallower trees and fewer writes: a first ingest took a tenth longer with 4 KB. It goes before the cache's size,
  // which SQLite turns into a number of pages.
  if (version == 0 && access != Access::read) database_->exec("PRAGMA page_size = 16384");
  // Up to 48 MB, taken only as needed: a large workspace's index pages then stay in memory.
  database_->exec("PRAGMA cache_size = -49152");

  if (access == Access::read) {
    if (version == 0) throw no_store(path_);
    // Recursive queries then need no writable directory, and leave no addresses in one.
    database_->exec("PRAGMA temp_store = MEMORY");
    return;
  }
  // A new store gets its header into the main file first, which is where holds_store looks.
  if (version == 0) migrate(*database_);
  // A backup has no log yet. The switch changes only the header, so it needs no journal on disk, which a kill would
  // leave behind and a reader could not roll back.
  if (database_->execAndGet("PRAGMA journal_mode").getString() != "wal")
    database_->exec("PRAGMA journal_mode = MEMORY");
  // Readers and the writer never wait for each other.
  database_->exec("PRAGMA journal_mode = WAL");
  // With a log this cannot corrupt the store: a power cut loses the last commits at worst. FULL takes 30% longer.
  database_->exec("PRAGMA synchronous = NORMAL");
  // A log that a slow reader made grow shrinks again, and is emptied on closing.
  database_->exec("PRAGMA journal_size_limit = 67108864");
  // Builds of SQLite differ in the default. What must really go, by prune and forget, goes by VACUUM.
  database_->exec("PRAGMA secure_delete = FAST");
  // An upgrade goes through the log. If it is killed, it then leaves no journal, which a reader could not roll back.
  migrate(*database_);
}

void Connection::check_undisturbed() const {
  if (unlocked_ && exists(file_ + "-wal"))
    throw Error(ErrorCode::store, fmt::format("{} changed while it was read. Ask again.", path_));
}

Error explain(const SQLite::Exception& failure, const std::string& path) {
  const auto error = [&](std::string_view what) {
    return Error(ErrorCode::store, fmt::format("{}: {} ({})", path, what, failure.what()));
  };
  switch (failure.getErrorCode() & 0xff) {
    case SQLITE_FULL:
      return error("the disk is full. What was committed is intact: free some space and run this again");
    case SQLITE_IOERR:
      return error("reading or writing failed; the disk may be full or over a quota. What was committed is intact");
    case SQLITE_NOMEM: return Error(ErrorCode::limit, "out of memory");
    case SQLITE_BUSY: return error("another program holds the store locked. Close it and run this again");
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB: return error("the store is damaged. Restore a backup, or ingest into a new file");
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
      return error(
          "no access to the store, or to its -wal and -shm files. `tfreach backup` makes a copy that needs neither");
    default: return Error(ErrorCode::store, fmt::format("{}: {}", path, failure.what()));
  }
}

}  // namespace tfreach::store
