#include "cli/markdown_page.hpp"

#include <fmt/core.h>

#include "cli/markdown.hpp"
#include "cli/terminal.hpp"
#include "schema/ascii.hpp"

namespace tfreach::cli {

// GitHub refuses a comment of more than 65,536 characters.
constexpr std::size_t kMostMarkdownBytes = 60'000;

MarkdownPage::MarkdownPage(std::string_view headline, const std::vector<std::string>& notes)
    : text_(fmt::format("### {}\n", trimmed(headline))) {
  std::vector<std::string> items;
  items.reserve(notes.size());
  for (const std::string& note : notes) items.push_back(code(note));
  if (!items.empty()) closing_ = "\nWhat this answer rests on:\n" + bullets(items);
}

void MarkdownPage::add(const std::string& item) {
  if (left_out_ > 0 || text_.size() + item.size() + closing_.size() > kMostMarkdownBytes) {
    ++left_out_;
  } else {
    text_ += item;
  }
}

std::string MarkdownPage::finish(std::string_view item_noun, std::string_view has_all) const {
  if (left_out_ == 0) return text_ + closing_;
  return fmt::format("{}\n**Left out to fit a comment: {}.** `{}` has all.\n{}", text_, counted(left_out_, item_noun),
                     has_all, closing_);
}

}  // namespace tfreach::cli
