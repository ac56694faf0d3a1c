#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tfreach::ingest {

struct DotToken {
  enum class Kind { word, quoted, arrow, symbol, end };
  Kind kind = Kind::end;
  std::string_view text;  // without its quotes, and still escaped
  std::size_t offset = 0;

  bool is(char symbol) const { return kind == Kind::symbol && text[0] == symbol; }
  bool is_id() const { return kind == Kind::word || kind == Kind::quoted; }
  bool is_keyword(std::string_view keyword) const;
};

class DotLexer {
 public:
  DotLexer(std::string_view text, const std::string& file) : text_(text), file_(file) {}

  DotToken next();

  // Skips the attributes of a node, which start at `offset` and end with the line, if they are in Terraform's own
  // form: their label may hold bare quotes, as the id does.
  bool skip_node_attributes(std::size_t offset);

  [[noreturn]] void fail(std::size_t offset, std::string_view problem) const;
  [[noreturn]] void fail_cut_off() const;

 private:
  void skip_blanks();
  std::size_t end_of_quoted() const;
  std::size_t end_of_operation_id() const;
  std::size_t end_of_html() const;
  std::string_view rest_of_line(std::size_t offset) const;

  std::string_view text_;
  const std::string& file_;
  std::size_t at_ = 0;
};

inline constexpr std::string_view kOperationPrefix = "[root] ";

}  // namespace tfreach::ingest
