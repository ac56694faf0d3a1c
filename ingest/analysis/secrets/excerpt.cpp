#include "ingest/analysis/secrets/excerpt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "ingest/analysis/identity/words.hpp"
#include "ingest/analysis/secrets/secrets.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kExcerptReach = 60;
constexpr std::size_t kLongestName = 64;
constexpr std::string_view kPunctuation = " \t()[]{}=,:?!<>+*/%&|~$";
constexpr std::string_view kKeywords =
    " resource data ephemeral action module variable output provider check locals terraform dynamic provisioner "
    "backend for in if true false null var local each count self path ";

bool is_keyword(std::string_view word) { return is_listed(kKeywords, word); }

bool is_name(std::string_view word) {
  const auto plain = [](unsigned char c) {
    return std::islower(c) || std::isdigit(c) || c == '_' || c == '-' || c == '.';
  };
  return !word.empty() && word.size() <= kLongestName && std::islower(static_cast<unsigned char>(word.front())) &&
         std::all_of(word.begin(), word.end(), plain);
}

// Text that does not parse has no tree to tell code from values, so the excerpt keeps only what is plainly code.
class Excerpt {
 public:
  Excerpt(std::string_view line, std::size_t column, bool in_heredoc, const SecretValues& secrets)
      : line_(line), hide_(in_heredoc), secrets_(secrets) {
    while (at_ < line.size()) {
      if (at_ <= column) caret_ = text_.size();
      take_token();
    }
    if (column >= line.size()) caret_ = text_.size();
  }

  std::string render(std::size_t line_number) const {
    const std::size_t begin = caret_ > kExcerptReach ? caret_ - kExcerptReach : 0;
    const std::string gutter = std::to_string(line_number);
    return fmt::format("  {} | {}\n  {} | {}^", gutter, text_.substr(begin, caret_ - begin + kExcerptReach),
                       std::string(gutter.size(), ' '), std::string(caret_ - begin, ' '));
  }

 private:
  void take_token() {
    const std::string_view rest = line_.substr(at_);
    const char first = rest.front();
    if (first == '#' || rest.starts_with("//") || rest.starts_with("/*") || (hide_ && first != ' ' && first != '=')) {
      text_ += kMask;
      at_ = line_.size();
    } else if (first == '"' || first == '\'') {
      take_string(first);
    } else if (kPunctuation.find(first) != std::string_view::npos) {
      text_ += first == '\t' ? ' ' : first;
      in_header_ = in_header_ && (first == ' ' || first == '\t');
      ++at_;
    } else {
      take_word();
    }
  }

  void take_string(char quote) {
    const std::size_t begin = ++at_;
    while (at_ < line_.size() && line_[at_] != quote) at_ += line_[at_] == '\\' ? 2 : 1;
    const std::string_view content = line_.substr(begin, at_ - begin);
    const bool closed = at_ < line_.size();
    at_ = std::min(at_ + 1, line_.size());
    text_ += quote;
    show(content, closed && (in_header_ || (words_ == 0 && following().starts_with(':'))));
    if (closed) text_ += quote;
  }

  void take_word() {
    const std::size_t begin = at_;
    while (at_ < line_.size() && kPunctuation.find(line_[at_]) == std::string_view::npos && line_[at_] != '"') ++at_;
    const std::string_view word = line_.substr(begin, at_ - begin);
    const std::string_view root = word.substr(0, word.find('.'));
    const std::string_view after = following();
    const bool starts_item = words_ == 0 && (after.starts_with('{') || (after.starts_with('=') && line_[at_] == ' ') ||
                                             after.starts_with("= "));
    const bool is_reference = root != word && root.find('_') != std::string_view::npos;
    in_header_ = words_ == 0 && is_keyword(word);
    show(word, starts_item || is_keyword(root) || is_reference || line_.substr(at_).starts_with('('));
  }

  void show(std::string_view word, bool is_code) {
    const bool shown = is_code && is_name(word) && !secrets_.is_secret(word);
    text_ += shown ? word : kMask;
    hide_ = !in_header_ && is_secret_name(word.substr(0, kLongestName));
    ++words_;
  }

  std::string_view following() const {
    return line_.substr(std::min(line_.find_first_not_of(" \t", at_), line_.size()));
  }

  std::string_view line_;
  std::size_t at_ = 0;
  std::size_t words_ = 0;
  bool in_header_ = false;
  bool hide_;  // all the rest
  std::string text_;
  std::size_t caret_ = 0;
  const SecretValues& secrets_;
};

}  // namespace

std::string with_excerpt(const std::string& message, const FaultyLine* line, const SecretValues& secrets) {
  if (line == nullptr) return message;
  return message + '\n' + Excerpt(line->text, line->column, line->in_heredoc, secrets).render(line->number);
}

}  // namespace tfreach::ingest
