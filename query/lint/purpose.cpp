#include "query/lint/purpose.hpp"

#include <algorithm>

#include "query/graph/annotation.hpp"
#include "query/lint/repetition.sql.hpp"

namespace tfreach::query {

Purposes::Purposes(Session& session, const std::string& workspace) {
  const Table rows = session.ask(embedded::repetition_sql, {{"name", workspace}});
  for (const Row row : rows) {
    Repetition& repetition = repetitions_[row["node"].integer()];
    const std::string name = row["name"].text();
    const std::string expression = row["expression"].text();
    if (name == "for_each") {
      repetition.for_each = expression;
    } else if (annotation_in(name, row["address"].text()) == Annotation::none) {
      repetition.uses_key = repetition.uses_key || expression.find("each.key") != std::string::npos;
      repetition.uses_value = repetition.uses_value || expression.find("each.value") != std::string::npos;
    }
  }
}

// The keys of a block's instances are known without it. Keys made in any other way may be its values.
bool Purposes::only_counts(const Label& label, std::int64_t node) const {
  const auto found = repetitions_.find(node);
  if (found == repetitions_.end()) return false;
  const auto& [for_each, uses_key, uses_value] = found->second;
  const bool is_block = std::count(label.reference.begin(), label.reference.end(), '.') == 1 &&
                        !label.reference.starts_with("local.") && !label.reference.starts_with("var.");
  if (is_block && for_each == "toset(keys(" + label.reference + "))") return true;
  return !uses_value && (!uses_key || (is_block && for_each == label.reference));
}

Purpose Purposes::of(const Label& label, const GraphNode& dependent) const {
  if (label.kind == LabelKind::depends_on) return Purpose::depends_on;
  if (label.kind == LabelKind::module || label.kind == LabelKind::provider || label.kind == LabelKind::order)
    return Purpose::structure;
  // A plan omits dynamic blocks and locals, so it cannot show that a reference is the only one.
  if (label.origin != Origin::source) return Purpose::value;
  if (label.kind == LabelKind::count || label.kind == LabelKind::condition) return Purpose::incidental;
  if (label.kind == LabelKind::for_each) return only_counts(label, dependent.id) ? Purpose::incidental : Purpose::value;
  // A data source's tags are what it searches by.
  const bool annotates = label.kind == LabelKind::reference && dependent.kind == NodeKind::resource &&
                         annotation_in(label.argument, dependent.address) != Annotation::none;
  return annotates ? Purpose::incidental : Purpose::value;
}

}  // namespace tfreach::query
