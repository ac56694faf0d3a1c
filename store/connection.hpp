#pragma once

#include <SQLiteCpp/Database.h>

#include <memory>
#include <string>

#include "schema/error.hpp"

namespace tfreach::store {

enum class Access {
  read,    // never changes the store
  change,  // takes the writer's lock, and upgrades the store
  create,  // the same, and makes a missing store
};

// True for a store, false for a missing or empty file, and an Error for anything else or for a newer store.
// It changes no file, and leaves the locks of this process's connections as they are.
bool holds_store(const std::string& path);

// Makes its holder the one writer of a store. The system lets go of it when the process ends, however that happens.
class WriterLock {
 public:
  explicit WriterLock(const std::string& store);
  ~WriterLock();
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;

 private:
  int descriptor_;
};

// An open store, which for a reader may be of an older format. A file that is not a store, or a newer one, is refused
// and left untouched.
class Connection {
 public:
  Connection(const std::string& path, Access access);
  ~Connection();

  SQLite::Database& database() { return *database_; }
  const std::string& path() const { return path_; }

  // Throws if a writer came while a store was being read without locks.
  void check_undisturbed() const;

 private:
  void open(Access access);

  std::string path_;
  std::string file_;  // absolute, with links followed: SQLite keeps its side files next to that
  bool unlocked_ = false;
  std::unique_ptr<WriterLock> lock_;
  std::unique_ptr<SQLite::Database> database_;
};

// A failure of SQLite in the user's terms.
Error explain(const SQLite::Exception& failure, const std::string& path);

}  // namespace tfreach::store
