#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cli/terminal.hpp"

// Sets out a list in groups, in text.
namespace tfreach::cli {

// Each workspace's name above its items, which must follow each other.
template <typename Item, typename Render>
std::string render_by_workspace(const std::vector<Item>& items, Render render) {
  std::string text;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (index == 0 || items[index].workspace != items[index - 1].workspace)
      text += (index == 0 ? "" : "\n") + paint(Style::bold, printable(items[index].workspace)) + '\n';
    text += render(items[index]);
  }
  return text;
}

// `1 fail, 3 pass`
inline std::string render_tally(const std::map<std::string_view, std::size_t>& counts) {
  std::string text;
  for (const auto& [word, count] : counts)
    text.append(text.empty() ? "" : ", ").append(std::to_string(count) + ' ').append(word);
  return text;
}

}  // namespace tfreach::cli
