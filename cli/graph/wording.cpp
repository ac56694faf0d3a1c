#include "cli/graph/wording.hpp"

#include <fmt/core.h>

#include "cli/terminal.hpp"
#include "query/cells.hpp"

namespace tfreach::cli {
namespace {

constexpr std::size_t kMostListed = 3;

std::string_view origin_of(const query::HopLabel& label) { return label.origin ? enum_name(*label.origin) : "link"; }

std::string describe(const query::HopLabel& label) {
  if (label.kind == LabelKind::order) {
    return fmt::format("after {} (from the {})", label.reference,
                       label.origin == Origin::dot ? "DOT graph" : origin_of(label));
  }
  if (label.kind == LabelKind::module) return "inside " + label.reference;
  if (label.kind == LabelKind::remote_state) return "remote state " + label.argument;
  if (label.kind == LabelKind::dependency) return "is passed " + label.argument;
  if (label.kind == LabelKind::lookup) return "looks up " + label.argument;
  if (label.kind == LabelKind::depends_on) return "depends_on " + label.reference;
  if (label.kind == LabelKind::provider && label.argument == "provider") return "uses " + label.reference;
  if (label.reference.empty()) return std::string(enum_name(label.kind));
  return fmt::format("{} ← {}{}", label.argument, label.reference, label.approximate ? " (approximate)" : "");
}

template <typename Item, typename Describe>
std::string list_some(const std::vector<Item>& items, std::string_view separator, Describe describe_item) {
  std::string text;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (index == kMostListed) return fmt::format("{} and {} more", text, items.size() - index);
    text.append(index == 0 ? "" : separator).append(describe_item(items[index]));
  }
  return text;
}

}  // namespace

std::string describe(const query::HopLabels& labels) {
  return printable(list_some(labels, "; ", [](const query::HopLabel& label) { return describe(label); }));
}

std::string describe_with_places(const query::HopLabels& labels) {
  return printable(list_some(labels, "; ", [](const query::HopLabel& label) {
    return label.file.empty() ? describe(label) : fmt::format("{} ({}:{})", describe(label), label.file, label.line);
  }));
}

query::Cell to_cell(const query::HopLabels& labels) {
  using query::text_or_null;
  query::Table table{{"kind", "argument", "reference", "file", "line", "origin", "approximate"}};
  for (const query::HopLabel& label : labels) {
    table.rows.push_back({label.kind, text_or_null(label.argument), text_or_null(label.reference),
                          text_or_null(label.file), label.line == 0 ? query::Cell() : label.line, origin_of(label),
                          label.approximate});
  }
  return query::json_array(table);
}

}  // namespace tfreach::cli
