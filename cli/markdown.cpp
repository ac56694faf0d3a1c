#include "cli/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/terminal.hpp"

namespace tfreach::cli {

std::string code(std::string_view raw, bool in_table) {
  constexpr std::size_t kLongest = 500;
  std::string text;
  std::size_t run = 0;
  std::size_t longest_run = 0;
  for (const char byte : printable(raw.substr(0, kLongest)) + (raw.size() > kLongest ? "…" : "")) {
    run = byte == '`' ? run + 1 : 0;
    longest_run = std::max(longest_run, run);
    if (byte == '|' && in_table) text += '\\';
    text += byte;
  }
  const std::string fence(longest_run + 1, '`');
  return text.empty() ? "" : fmt::format("{0}{1}{2}{1}{0}", fence, longest_run > 0 ? " " : "", text);
}

std::string bullets(const std::vector<std::string>& items) {
  constexpr std::size_t kMostListed = 20;
  std::string text;
  for (std::size_t at = 0; at < std::min(items.size(), kMostListed); ++at) text += "- " + items[at] + '\n';
  return items.size() > kMostListed ? text + fmt::format("- and {} more\n", items.size() - kMostListed) : text;
}

}  // namespace tfreach::cli
