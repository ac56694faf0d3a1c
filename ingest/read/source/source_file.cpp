#include "ingest/read/source/source_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "ingest/analysis/identity/words.hpp"
#include "ingest/language/hcl/parser.hpp"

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
  Excerpt(std::string_view line, std::size_t column, bool in_heredoc, const Secrets& secrets)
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
  const Secrets& secrets_;
};

std::string_view without_space(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

// Whether a heredoc is open after these whole lines.
bool ends_in_heredoc(std::string_view lines) {
  std::string_view marker;
  while (!lines.empty()) {
    const std::size_t end = lines.find('\n');
    const std::string_view line = without_space(lines.substr(0, end));
    lines.remove_prefix(end + 1);
    if (!marker.empty()) {
      if (line == marker) marker = {};
    } else if (const std::size_t opening = line.rfind("<<"); opening != std::string_view::npos) {
      marker = line.substr(opening + 2);
      if (marker.starts_with('-')) marker.remove_prefix(1);
    }
  }
  return !marker.empty();
}

std::string describe(const SourceFile& file, const hcl::SyntaxError& error, const Secrets& secrets) {
  const std::string_view text = file.text;
  const std::string_view earlier = text.substr(0, text.substr(0, error.offset()).rfind('\n') + 1);
  std::string_view line = text.substr(earlier.size());
  line = line.substr(0, line.find('\n'));
  if (line.ends_with('\r')) line.remove_suffix(1);
  const std::size_t column = error.offset() - earlier.size();
  const auto number = static_cast<std::size_t>(std::count(earlier.begin(), earlier.end(), '\n')) + 1;
  return fmt::format("{}:{}:{}: {}\n{}", file.name, number, column + 1, error.what(),
                     Excerpt(line, column, ends_in_heredoc(earlier), secrets).render(number));
}

}  // namespace

void SourceFile::fail(hcl::Range range, const std::string& message) const {
  throw SourceError(fmt::format("{}:{}: {}", name, range.line, message));
}

void parse_file(SourceFile& file, const Secrets& secrets) {
  if (file.text.starts_with("\xFF\xFE") || file.text.starts_with("\xFE\xFF")) {
    throw SourceError(file.name + ": the file is UTF-16, and Terraform reads only UTF-8");
  }
  try {
    file.body = file.name.ends_with(".json") ? hcl::parse_json_body(file.text) : hcl::parse_body(file.text);
  } catch (const hcl::SyntaxError& error) {
    throw SourceError(describe(file, error, secrets));
  }
}

}  // namespace tfreach::ingest
