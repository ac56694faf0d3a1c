#include "cli/graph/wording.hpp"

#include <fmt/core.h>

#include "cli/coverage.hpp"
#include "cli/terminal.hpp"
#include "query/graph/gaps.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

constexpr std::size_t kMostListed = 3;

std::string describe(const query::HopLabel& label) {
  if (label.kind == "order") {
    return fmt::format("after {} (from the {})", label.reference, label.origin == "dot" ? "DOT graph" : label.origin);
  }
  if (label.kind == "module") return "inside " + label.reference;
  if (label.kind == "remote_state") return "remote state " + label.argument;
  if (label.kind == "lookup") return "looks up " + label.argument;
  if (label.kind == "depends_on") return "depends_on " + label.reference;
  if (label.kind == "provider" && label.argument == "provider") return "uses " + label.reference;
  if (label.reference.empty()) return label.kind;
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

std::vector<std::string> limits_of_readers(const std::vector<std::string>& readers) {
  if (readers.empty()) return {};
  return {fmt::format("No workspace is linked to {}, so what lies behind is unknown. See `tfreach link`.",
                      some_of(readers))};
}

bool add_graph_coverage(Answer& answer, query::Session& session, const std::vector<std::string>& workspaces,
                        std::vector<std::string> limits) {
  const std::vector<std::string> thin = query::thin_workspaces(session, workspaces);
  if (!thin.empty()) {
    limits.push_back(
        fmt::format("Edges may be missing in {}: only the whole source or a DOT graph of the plan shows those through "
                    "locals, dynamic blocks, conditions and triggers.",
                    some_of(thin)));
  }
  add_coverage(answer, session, workspaces, std::move(limits));
  return !thin.empty();
}

}  // namespace tfreach::cli
