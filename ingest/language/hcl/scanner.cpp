#include "ingest/language/hcl/scanner.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <limits>

#include "ingest/language/hcl/parser.hpp"
#include "schema/ascii.hpp"

namespace tfreach::hcl {
namespace {

// A node of the tree takes some sixty times the memory of its shortest text, so limiting the size of a file is not
// enough.
constexpr int kMaxParts = 2'000'000;

bool starts_ascii_name(char c) { return is_lower(c) || is_upper(c) || c == '_'; }

// The size of the first character; not positive if it is invalid.
utf8proc_ssize_t decode(std::string_view text, utf8proc_int32_t& code_point) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                          static_cast<utf8proc_ssize_t>(text.size()), &code_point);
}

// Unicode's ID_Start and ID_Continue.
bool may_stand_in_name(utf8proc_int32_t code_point, bool first) {
  switch (utf8proc_category(code_point)) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_NL: return true;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ND:
    case UTF8PROC_CATEGORY_PC: return !first;
    default: return !first && code_point == U'·';
  }
}

}  // namespace

Scanner::LineBreaks::LineBreaks(Scanner& scanner, Mode mode) : scanner_(scanner), outer_(scanner.ignore_line_breaks_) {
  scanner.ignore_line_breaks_ = mode == ignored;
}

Scanner::Nesting::Nesting(Scanner& scanner) : scanner_(scanner) {
  if (++scanner.depth_ > kMaxDepth) throw_too_deep(scanner.offset_);
  if (++scanner.parts_ > kMaxParts)
    scanner.fail("the file is past the limit of " + std::to_string(kMaxParts) + " parts");
}

Scanner::Scanner(std::string_view text) : text_(text) {
  if (text.size() > static_cast<std::size_t>(std::numeric_limits<int>::max())) fail("the text is over 2 GiB");
}

void Scanner::skip_space() {
  while (offset_ < text_.size()) {
    const char c = text_[offset_];
    const char next = offset_ + 1 < text_.size() ? text_[offset_ + 1] : '\0';
    if (c == ' ' || c == '\t' || (c == '\r' && next == '\n')) {
      ++offset_;
    } else if (c == '\n' && ignore_line_breaks_) {
      ++offset_;
      ++line_;
    } else if (c == '#' || (c == '/' && next == '/')) {
      offset_ = std::min(text_.find('\n', offset_), text_.size());
    } else if (c == '/' && next == '*') {
      skip_block_comment();
    } else {
      return;
    }
  }
}

void Scanner::skip_block_comment() {
  const std::size_t close = text_.find("*/", offset_ + 2);
  if (close == std::string_view::npos) fail("this comment is never closed");
  line_ += static_cast<int>(std::ranges::count(text_.substr(offset_, close - offset_), '\n'));
  offset_ = close + 2;
}

char Scanner::peek() { return at_end() ? '\0' : text_[offset_]; }

bool Scanner::at_end() {
  skip_space();
  return offset_ == text_.size();
}

bool Scanner::at(std::string_view symbol) { return peek() == symbol.front() && rest().starts_with(symbol); }

bool Scanner::take(std::string_view symbol) {
  if (!at(symbol)) return false;
  advance(symbol.size());
  return true;
}

void Scanner::expect(std::string_view symbol, std::string_view purpose) {
  if (!take(symbol)) fail("expected `" + std::string(symbol) + "` " + std::string(purpose));
}

bool Scanner::take_line_break() { return take("\n"); }

std::size_t Scanner::name_size() const {
  std::size_t end = offset_;
  while (end < text_.size()) {
    const char c = text_[end];
    const bool first = end == offset_;
    if (starts_ascii_name(c) || (!first && (is_digit(c) || c == '-'))) {
      ++end;
      continue;
    }
    if (static_cast<unsigned char>(c) < 0x80) break;
    utf8proc_int32_t code_point = 0;
    const utf8proc_ssize_t size = decode(text_.substr(end), code_point);
    if (size <= 0 || !may_stand_in_name(code_point, first)) break;
    end += static_cast<std::size_t>(size);
  }
  return end - offset_;
}

bool Scanner::take_keyword(std::string_view keyword) {
  return at(keyword) && name_size() == keyword.size() && take(keyword);
}

std::string_view Scanner::take_name() {
  skip_space();
  const std::string_view name = text_.substr(offset_, name_size());
  if (!name.empty()) token_end_ = offset_ += name.size();
  return name;
}

std::string_view Scanner::expect_name(std::string_view purpose) {
  const std::string_view name = take_name();
  if (name.empty()) fail("expected " + std::string(purpose));
  return name;
}

// As in HCL, the token is every digit, dot and exponent up to the last digit, so `1.2.3` is one bad number.
std::string_view Scanner::take_number() {
  skip_space();
  const std::string_view text = rest();
  std::size_t size = 0;
  int dots = 0;
  int exponents = 0;
  while (true) {
    std::size_t next = size;
    while (next < text.size() && text[next] == '.') ++next;
    const std::size_t new_dots = next - size;
    const bool exponent = next < text.size() && (text[next] == 'e' || text[next] == 'E');
    if (exponent && ++next < text.size() && (text[next] == '+' || text[next] == '-')) ++next;
    if (next >= text.size() || !is_digit(text[next])) break;
    if (new_dots > 0 && (new_dots > 1 || exponents > 0 || ++dots > 1)) fail("this is not a valid number");
    if (exponent && ++exponents > 1) fail("this is not a valid number");
    size = next + 1;
  }
  advance(size);
  return text.substr(0, size);
}

Range Scanner::start() {
  skip_space();
  return here();
}

Range Scanner::here() const {
  return {static_cast<std::uint32_t>(offset_), static_cast<std::uint32_t>(offset_), line_};
}

void Scanner::advance(std::size_t bytes) {
  for (const std::size_t end = offset_ + bytes; offset_ < end; ++offset_) line_ += text_[offset_] == '\n' ? 1 : 0;
  token_end_ = offset_;
}

std::size_t Scanner::character_size() const {
  utf8proc_int32_t code_point = 0;
  const utf8proc_ssize_t size = decode(rest(), code_point);
  if (size <= 0) fail("this is not valid UTF-8");
  return static_cast<std::size_t>(size);
}

Range Scanner::since(Range start) const {
  start.end = std::max(start.begin, static_cast<std::uint32_t>(token_end_));
  return start;
}

void Scanner::fail(const std::string& message) const { throw SyntaxError(message, offset_); }

void throw_too_deep(std::size_t offset) {
  throw SyntaxError("nesting is past the limit of " + std::to_string(kMaxDepth) + " levels", offset);
}

}  // namespace tfreach::hcl
