#include "store/masked_instances.hpp"

#include <SQLiteCpp/Statement.h>

namespace tfreach::store {

std::map<std::string, std::vector<MaskedInstance>> masked_instances(SQLite::Database& database) {
  SQLite::Statement rows(database, R"(
      SELECT workspace.name, address.text, attribute.value
      FROM address
      CROSS JOIN instance_history AS instance
        ON instance.id = address.id AND instance.valid_to = 0 AND instance.deposed = ''
      CROSS JOIN workspace ON workspace.id = address.id >> 32
      LEFT JOIN attribute_history AS attribute
        ON attribute.instance = address.id AND attribute.valid_to = 0 AND attribute.deposed = ''
           AND attribute.role = 'own'
      WHERE instr(address.text, '***')
      ORDER BY address.id)");
  std::map<std::string, std::vector<MaskedInstance>> by_workspace;
  while (rows.executeStep()) {
    std::vector<MaskedInstance>& instances = by_workspace[rows.getColumn(0).getString()];
    const std::string address = rows.getColumn(1).getString();
    if (instances.empty() || instances.back().address != address) instances.push_back({address});
    if (!rows.getColumn(2).isNull()) instances.back().identifiers.push_back(rows.getColumn(2).getString());
  }
  return by_workspace;
}

}  // namespace tfreach::store
