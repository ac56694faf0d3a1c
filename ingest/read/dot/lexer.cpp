#include "ingest/read/dot/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "schema/ascii.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

bool is_word_character(char c) {
  return is_lower(c) || is_upper(c) || is_digit(c) || c == '_' || c == '.' || static_cast<unsigned char>(c) >= 0x80;
}

}  // namespace

bool DotToken::is_keyword(std::string_view keyword) const {
  const auto same = [](char written, char lower) { return (written | ' ') == lower; };
  return kind == Kind::word && std::equal(text.begin(), text.end(), keyword.begin(), keyword.end(), same);
}

DotToken DotLexer::next() {
  skip_blanks();
  const std::size_t begin = at_;
  const auto token = [&](DotToken::Kind kind, std::size_t end, std::size_t delimiter = 0) {
    at_ = end + delimiter;
    return DotToken{kind, text_.substr(begin + delimiter, end - begin - delimiter), begin};
  };
  if (at_ == text_.size()) return token(DotToken::Kind::end, at_);
  const char first = text_[at_];
  if (first == '"') return token(DotToken::Kind::quoted, end_of_quoted(), 1);
  if (first == '<') return token(DotToken::Kind::quoted, end_of_html(), 1);
  if (text_.substr(at_).starts_with("->")) return token(DotToken::Kind::arrow, at_ + 2);
  std::size_t end = at_ + (first == '-' ? 1 : 0);
  const std::size_t word = end;
  while (end < text_.size() && is_word_character(text_[end])) ++end;
  return end > word ? token(DotToken::Kind::word, end) : token(DotToken::Kind::symbol, at_ + 1);
}

void DotLexer::skip_blanks() {
  while (at_ < text_.size()) {
    if (is_blank(text_[at_])) {
      ++at_;
    } else if (const std::string_view rest = text_.substr(at_); rest.starts_with('#') || rest.starts_with("//")) {
      at_ += rest_of_line(at_).size();
    } else if (rest.starts_with("/*")) {
      const std::size_t close = rest.find("*/", 2);
      if (close == kNowhere) fail_cut_off();
      at_ += close + 2;
    } else {
      return;
    }
  }
}

std::size_t DotLexer::end_of_quoted() const {
  for (std::size_t at = at_ + 1; at < text_.size(); ++at) {
    if (text_[at] == '\\') {
      ++at;
    } else if (text_[at] == '"') {
      const bool opens_key = text_[at - 1] == '[' && text_.substr(at_ + 1).starts_with(kOperationPrefix);
      return opens_key ? end_of_operation_id() : at;
    }
  }
  fail_cut_off();
}

// Terraform 0.12 leaves the quotes of a key bare inside an id: "[root] t.a["k"]". The keys themselves are well quoted.
std::size_t DotLexer::end_of_operation_id() const {
  bool in_key = false;
  for (std::size_t at = at_ + 1; at < text_.size(); ++at) {
    if (text_[at] == '\n') fail(at_, "the quotes of this name do not close on its line");
    if (text_[at] == '\\') {
      ++at;
    } else if (text_[at] == '"') {
      if (!in_key && text_[at - 1] != '[') return at;
      in_key = !in_key;
    }
  }
  fail_cut_off();
}

std::size_t DotLexer::end_of_html() const {
  std::size_t depth = 0;
  for (std::size_t at = at_; at < text_.size(); ++at) {
    if (text_[at] == '<') ++depth;
    if (text_[at] == '>' && --depth == 0) return at;
  }
  fail_cut_off();
}

std::string_view DotLexer::rest_of_line(std::size_t offset) const {
  const std::string_view rest = text_.substr(offset);
  return rest.substr(0, rest.find('\n'));
}

bool DotLexer::skip_node_attributes(std::size_t offset) {
  constexpr std::string_view kLabel = "[label = \"";
  if (!text_.substr(offset).starts_with(kLabel)) return false;
  const std::size_t quote = text_.find('"', offset + kLabel.size());
  if (quote == kNowhere || text_[quote - 1] != '[') return false;
  const std::string_view line = rest_of_line(offset);
  const std::size_t close = line.rfind("\"]");
  if (close == kNowhere) return false;
  at_ = offset + close + 2;
  return true;
}

void DotLexer::fail(std::size_t offset, std::string_view problem) const {
  const std::string_view before = text_.substr(0, offset);
  const auto line = std::count(before.begin(), before.end(), '\n') + 1;
  const std::size_t column = offset - (before.rfind('\n') + 1) + 1;
  throw WorkspaceError(
      fmt::format("{}: line {}, column {}: {}. Export it again with `terraform graph -type=plan > graph.dot`", file_,
                  line, column, problem));
}

void DotLexer::fail_cut_off() const { fail(text_.size(), "the graph is cut off before its closing brace"); }

}  // namespace tfreach::ingest
