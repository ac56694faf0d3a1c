#include "store/record.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "store/paths.hpp"
#include "store/tables.hpp"

namespace tfreach::store {
namespace {

// Numbers the snapshot's addresses in the order of their text, which does not depend on the order of the input.
Ids number_addresses(const Snapshot& snapshot, std::vector<std::string>& addresses) {
  Ids ids;
  ids.nodes.resize(snapshot.nodes.size());
  ids.modules.resize(snapshot.nodes.size());
  ids.instances.resize(snapshot.instances.size());
  ids.wide_values.resize(snapshot.wide_values.size());

  std::vector<std::pair<std::string, Field*>> uses;
  for (std::size_t i = 0; i < ids.nodes.size(); ++i) {
    const Address& address = snapshot.nodes[i].address;
    uses.emplace_back(to_string(address), &ids.nodes[i]);
    if (!address.module.empty()) uses.emplace_back(to_string(address.module), &ids.modules[i]);
  }
  for (std::size_t i = 0; i < ids.instances.size(); ++i) {
    uses.emplace_back(to_string(snapshot.instances[i].address), &ids.instances[i]);
  }
  for (std::size_t i = 0; i < ids.wide_values.size(); ++i)
    uses.emplace_back(snapshot.wide_values[i], &ids.wide_values[i]);
  ids.unread_readers.resize(snapshot.unread_readers.size());
  for (std::size_t i = 0; i < ids.unread_readers.size(); ++i)
    uses.emplace_back(to_string(snapshot.unread_readers[i].address), &ids.unread_readers[i]);

  std::sort(uses.begin(), uses.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  for (auto& [text, id] : uses) {
    if (addresses.empty() || addresses.back() != text) addresses.push_back(std::move(text));
    *id = Field(Field::Kind::id, static_cast<std::int64_t>(addresses.size()));
  }
  return ids;
}

void append(std::string& bytes, const Field& field) {
  const auto number =
      field.kind() == Field::Kind::text ? static_cast<std::int64_t>(field.text().size()) : field.number();
  bytes += static_cast<char>(field.kind());
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number).append(field.text());
}

std::string digest_of(const Record& record) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::string bytes;
  const auto add = [&](Fields fields) {
    for (const Field& field : fields) append(bytes, field);
    if (bytes.size() < 4096) return;
    XXH3_128bits_update(state.get(), bytes.data(), bytes.size());
    bytes.clear();
  };
  for (const std::string& address : record.addresses) add({{Field(address)}});
  for (const Rows& rows : record.tables) {
    add({{Field(rows.size())}});
    for (std::size_t i = 0; i < rows.size(); ++i) add(rows.row(i));
  }
  XXH3_128bits_update(state.get(), bytes.data(), bytes.size());
  const XXH128_hash_t hash = XXH3_128bits_digest(state.get());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

bool has_whole_state(const Snapshot& snapshot) {
  const auto is_trimmed = [](const Warning& warning) { return warning.code == "no-prior-state"; };
  if (std::any_of(snapshot.warnings.begin(), snapshot.warnings.end(), is_trimmed)) return false;
  return std::any_of(snapshot.instances.begin(), snapshot.instances.end(), [](const Instance& instance) {
    return instance.in_state && instance.address.kind == NodeKind::resource;
  });
}

}  // namespace

Record::Record(const Snapshot& snapshot)
    : workspace(snapshot.workspace),
      captured_at(snapshot.captured_at),
      identity{snapshot.backend, snapshot.lineage},
      serial(snapshot.serial),
      inputs{.plan = has_input(snapshot, Origin::plan),
             .state = has_input(snapshot, Origin::state),
             .dot = has_input(snapshot, Origin::dot),
             .source = has_input(snapshot, Origin::source)},
      empty_state(snapshot.empty_state),
      omits_state((snapshot.errored || !snapshot.complete) && !has_input(snapshot, Origin::state) &&
                  !has_whole_state(snapshot)) {
  const Ids ids = number_addresses(snapshot, addresses);
  for (const HistoryTable& table : history_tables()) {
    Rows& rows = tables.emplace_back(table.no_rows());
    table.fill(rows, snapshot, ids);
    rows.sort();
  }
  digest = digest_of(*this);
  types = types_in(snapshot);
  paths = paths_in(snapshot);
}

std::size_t Record::bytes() const {
  std::size_t total = 0;
  for (const Rows& rows : tables) total += rows.bytes();
  return total;
}

}  // namespace tfreach::store
