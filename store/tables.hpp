#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "schema/snapshot.hpp"
#include "store/rows.hpp"

namespace tfreach::store {

// The id of each thing in a snapshot, as a field.
struct Ids {
  Field workspace{Field::Kind::id, 0};
  std::vector<Field> nodes;
  std::vector<Field> modules;  // for each node, the call of its module; null in the root module
  std::vector<Field> instances;
  std::vector<Field> wide_values;
  std::vector<Field> unread_readers;

  Field of(const FlowEnd& end) const;
};

// How a snapshot fills one *_history table. The interval columns are the writer's business.
struct HistoryTable {
  std::string_view name;
  std::vector<std::string_view> key;  // starts with an id
  std::vector<std::string_view> values;
  void (*fill)(Rows& rows, const Snapshot& snapshot, const Ids& ids);
  bool describes_state = false;          // its rows outlive a plan that omits the state
  std::vector<std::string_view> shared;  // those of the values that are stored as SharedTexts

  // Of the rows that are true at the time asked about: `_node` for `node_history`.
  std::string view() const { return '_' + std::string(name.substr(0, name.rfind("_history"))); }
  bool is_shared(std::string_view column) const {
    return std::find(shared.begin(), shared.end(), column) != shared.end();
  }

  std::vector<std::string_view> columns() const;
  std::size_t position_of(std::string_view column) const;
  bool holds_id(std::string_view column) const;
  Rows no_rows() const { return {key.size(), key.size() + values.size()}; }
};

const std::vector<HistoryTable>& history_tables();

// Of the table of that name among them.
std::size_t table_position(std::string_view name);

}  // namespace tfreach::store
