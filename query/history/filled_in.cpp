#include "query/history/filled_in.hpp"

#include <algorithm>
#include <set>

#include "query/history/attached_values.sql.hpp"
#include "query/history/left_to_provider.sql.hpp"
#include "schema/identifier.hpp"

namespace tfreach::query {
namespace {

using TextSet = std::set<std::string, std::less<>>;

TextSet set_of_texts(const std::vector<std::string>& texts) { return {texts.begin(), texts.end()}; }

void collect_unique_ids(const ValueTree& value, TextSet& ids) {
  if (is_unique(shape_of(value.text))) ids.insert(value.text);
  for (const ValueTree& part : value.parts) collect_unique_ids(part, ids);
}

}  // namespace

bool drop_filled_in(Session& session, const ObjectInterval& object, Timestamp since, const ValueTree& old_object,
                    std::vector<Difference>& differences) {
  const auto was_empty = [&](const Difference& one) {
    const ValueTree* attribute = old_object.member(root_of(one.path));
    return (attribute == nullptr || attribute->is_empty()) && one.new_value != nullptr && !is_in_tags(one.path);
  };
  if (object.cloud_id.empty() || std::ranges::none_of(differences, was_empty)) return false;
  const Parameters parameters{{"instance", object.id}, {"cloud_id", object.cloud_id}, {"time", since}};
  const TextSet unset = set_of_texts(session.look_up(embedded::left_to_provider_sql, parameters).texts("path"));
  const auto may_be_filled = [&](const Difference& one) { return was_empty(one) && unset.contains(root_of(one.path)); };
  if (std::ranges::none_of(differences, may_be_filled)) return false;
  const Table of_attached = session.look_up(embedded::attached_values_sql, parameters);
  const TextSet attached = set_of_texts(of_attached.texts("value"));
  const TextSet unreported = set_of_texts(of_attached.texts("path"));

  const auto is_proof = [&](const Difference& one) {
    if (!may_be_filled(one)) return false;
    TextSet ids;
    collect_unique_ids(*one.new_value, ids);
    const auto is_attached = [&](const std::string& id) { return attached.contains(id); };
    return !ids.empty() && (unreported.contains(one.path) || std::ranges::all_of(ids, is_attached));
  };
  if (std::ranges::none_of(differences, is_proof)) return false;
  // A block needs its own proof: a rule that was added by hand comes into the state in the same way.
  std::erase_if(differences, [&](const Difference& one) {
    return may_be_filled(one) && (!one.new_value->is_collection() || is_proof(one));
  });
  return true;
}

}  // namespace tfreach::query
