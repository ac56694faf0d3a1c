#include "store/shared_texts.hpp"

#include <fmt/format.h>

#include <vector>

#include "store/tables.hpp"

namespace tfreach::store {

SharedTexts::SharedTexts(SQLite::Database& database)
    : find_(database, "SELECT id FROM shared_text WHERE text = ?"),
      add_(database, "INSERT INTO shared_text (text) VALUES (?)"),
      database_(database) {}

std::int64_t SharedTexts::id_of(std::string_view text) {
  const auto [known, is_new] = ids_.try_emplace(key_.assign(text));
  if (!is_new) return known->second;
  find_.bind(1, key_);
  if (find_.executeStep()) {
    known->second = find_.getColumn(0).getInt64();
  } else {
    add_.tryReset();
    add_.bind(1, key_);
    add_.exec();
    known->second = database_.getLastInsertRowid();
  }
  find_.reset();
  return known->second;
}

void delete_unused_texts(SQLite::Database& database) {
  std::vector<std::string> uses;
  for (const HistoryTable& table : history_tables()) {
    for (const std::string_view column : table.shared) {
      // One null would make NOT IN untrue of every id.
      uses.push_back(fmt::format(R"(SELECT "{0}" FROM {1} WHERE "{0}" IS NOT NULL)", column, table.name));
    }
  }
  database.exec(fmt::format("DELETE FROM shared_text WHERE id NOT IN ({})", fmt::join(uses, " UNION ALL ")));
}

}  // namespace tfreach::store
