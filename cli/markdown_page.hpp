#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tfreach::cli {

// An answer as a comment: a headline, as many items as fit, and what the answer rests on.
class MarkdownPage {
 public:
  // The headline is Markdown, and the notes are plain text.
  MarkdownPage(std::string_view headline, const std::vector<std::string>& notes);

  void add(const std::string& item);
  std::string finish(std::string_view item_noun) const;

 private:
  std::string text_;
  std::string closing_;
  std::size_t left_out_ = 0;
};

}  // namespace tfreach::cli
