#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "ingest/language/hcl/syntax.hpp"

namespace tfreach::hcl {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

[[noreturn]] void throw_too_deep(std::size_t offset);

// A position in HCL text. What a character means depends on the grammar around it, so the parsers ask for tokens one
// at a time and there is no token list.
class Scanner {
 public:
  // While one lives, line breaks are plain space (inside brackets) or end an item (in bodies and objects).
  class LineBreaks {
   public:
    enum Mode { ignored, significant };
    LineBreaks(Scanner& scanner, Mode mode);
    ~LineBreaks() { scanner_.ignore_line_breaks_ = outer_; }
    LineBreaks(const LineBreaks&) = delete;
    LineBreaks& operator=(const LineBreaks&) = delete;

   private:
    Scanner& scanner_;
    bool outer_;
  };

  // One level of the parsers' recursion, and one more part of the tree. Both are limited.
  class Nesting {
   public:
    explicit Nesting(Scanner& scanner);
    ~Nesting() { --scanner_.depth_; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

   private:
    Scanner& scanner_;
  };

  explicit Scanner(std::string_view text);

  // These pass over space and comments first. `peek` gives '\n' for either line ending, and 0 at the end.
  char peek();
  bool at_end();
  bool at(std::string_view symbol);
  bool take(std::string_view symbol);
  void expect(std::string_view symbol, std::string_view purpose);
  bool take_line_break();
  bool take_keyword(std::string_view keyword);
  std::string_view take_name();  // empty if there is none
  std::string_view expect_name(std::string_view purpose);
  std::string_view take_number();
  Range start();  // the empty range at the next token

  // These see every character.
  std::string_view rest() const { return text_.substr(offset_); }
  Range here() const;
  void advance(std::size_t bytes);
  std::size_t character_size() const;  // fails on invalid UTF-8

  // From the start to the end of what was last taken.
  Range since(Range start) const;

  [[noreturn]] void fail(const std::string& message) const;

 private:
  void skip_space();
  void skip_block_comment();
  std::size_t name_size() const;

  std::string_view text_;
  std::size_t offset_ = 0;
  std::size_t token_end_ = 0;
  int line_ = 1;
  int depth_ = 0;
  int parts_ = 0;
  bool ignore_line_breaks_ = false;
};

}  // namespace tfreach::hcl
