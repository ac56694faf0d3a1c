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

  // What follows the headline, and is never left out.
  void open_with(const std::string& section) { text_ += section; }
  // What follows the items, and is never left out. Call this and `open_with` before `add`.
  void close_with(const std::string& section) { closing_.insert(0, section); }

  void add(const std::string& item);
  // If items were left out, the page says how many, and that the option `has_all` shows them.
  std::string finish(std::string_view item_noun, std::string_view has_all = "--json") const;

 private:
  std::string text_;
  std::string closing_;
  std::size_t left_out_ = 0;
};

}  // namespace tfreach::cli
