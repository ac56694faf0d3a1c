#include "cli/tree.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/terminal.hpp"

namespace tfreach::cli {
namespace {

constexpr std::size_t kDeepestIndent = 20;
constexpr std::size_t kWidestColumn = 90;

struct DrawnLine {
  std::size_t position = 0;  // in the list
  std::string text;          // with the margin and the branches before it
  std::string indent;        // of its details
};

std::vector<DrawnLine> draw_branches(const std::vector<TreeLine>& lines) {
  const std::size_t top = lines.size();
  std::vector<std::vector<std::size_t>> children(top + 1);
  std::size_t margin = 0;
  for (std::size_t i = 0; i < top; ++i) {
    children.at(lines[i].parent.value_or(top)).push_back(i);
    margin = std::max(margin, display_width(lines[i].margin));
  }

  struct Level {
    std::size_t parent;
    std::size_t drawn = 0;
  };
  std::vector<Level> path{{top}};
  const auto has_more = [&](const Level& level) { return level.drawn < children[level.parent].size(); };
  std::vector<DrawnLine> drawn;
  while (!path.empty()) {
    if (!has_more(path.back())) {
      path.pop_back();
      continue;
    }
    const std::size_t line = children[path.back().parent][path.back().drawn++];
    const std::size_t depth = path.size() - 1;
    std::string branches;
    for (std::size_t i = 1; i < std::min(depth, kDeepestIndent); ++i) branches += has_more(path[i]) ? "│ " : "  ";
    const char* beside = has_more(path.back()) ? "│ " : "  ";
    const std::string below = branches + (depth > 0 ? beside : "") + (children[line].empty() ? "  " : "│ ");
    if (depth > 0) branches += has_more(path.back()) ? "├ " : "└ ";
    if (depth > kDeepestIndent) branches += fmt::format("({}) ", depth);
    const std::size_t left = margin > 0 ? margin + 1 : 0;
    drawn.push_back({line, pad(lines[line].margin, left) + paint(Style::dim, branches) + lines[line].text,
                     lines[line].details.empty() ? "" : pad("", left) + paint(Style::dim, below) + "  "});
    path.push_back({line});
  }
  return drawn;
}

}  // namespace

std::string render_tree(const std::vector<TreeLine>& lines) {
  const std::vector<DrawnLine> drawn = draw_branches(lines);
  std::size_t column = 0;
  for (const auto& [line, text, indent] : drawn) {
    if (!lines[line].note.empty()) column = std::max(column, std::min(display_width(text), kWidestColumn));
  }
  std::string tree;
  for (const auto& [line, text, indent] : drawn) {
    tree.append(lines[line].note.empty() ? text : pad(text, column) + "  " + lines[line].note) += '\n';
    for (const std::string& detail : lines[line].details) tree.append(indent).append(detail) += '\n';
  }
  return tree;
}

}  // namespace tfreach::cli
