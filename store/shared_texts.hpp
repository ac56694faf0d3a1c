#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

// Workspaces that use the same modules repeat the same file names, expressions and references. So each such text is
// stored once, in the table shared_text, and rows hold its id:
//
//   argument_history (name 'vpc_id', expression 7, file 3)     shared_text (3, 'main.tf'), (7, 'aws_vpc.main.id')
//
// The view _argument shows the texts in place of the ids, so only the writer deals in them. A column of a key, or one
// that questions search by, is never shared: each row that a search passes would cost a look-up, of about 0.2 µs.
namespace tfreach::store {

class SharedTexts {
 public:
  explicit SharedTexts(SQLite::Database& database);

  // Stores the text if it is new.
  std::int64_t id_of(std::string_view text);

  // Call it when a transaction ends: the ids that it remembers may then go.
  void clear() { ids_.clear(); }

 private:
  SQLite::Statement find_;
  SQLite::Statement add_;
  SQLite::Database& database_;
  std::unordered_map<std::string, std::int64_t> ids_;
  std::string key_;  // kept, so that a look-up allocates nothing
};

// Reads every row of the store that can hold one.
void delete_unused_texts(SQLite::Database& database);

}  // namespace tfreach::store
