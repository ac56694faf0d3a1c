#include "ingest/read/document/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "ingest/read/document/bytes.hpp"
#include "schema/ascii.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::size_t kMaxPrefix = 1024;

// A brace in a log may look like the start of a document, and be followed to the end of the text. So that the search
// stays linear, all such false starts together get only this many passes over the text.
constexpr std::size_t kMaxPasses = 16;

// The line that starts at `begin`, with its line break.
std::string_view line_at(std::string_view text, std::size_t begin) {
  const std::size_t end = text.find('\n', begin);
  return text.substr(begin, end == kNone ? kNone : end + 1 - begin);
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != kNone; }

// Returns whether there were any. JSON and Terraform's DOT both escape ESC, so a bare one is never part of a document.
bool remove_colour_codes(std::string& text) {
  std::size_t kept = text.find('\x1b');
  if (kept == kNone) return false;
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] == '\x1b' && text[at + 1] == '[') {
      at = std::min(text.find_first_not_of("0123456789;:?", at + 2), text.size());
    } else {
      text[kept++] = text[at];
    }
  }
  text.resize(kept);
  return true;
}

// How much of the line is this log prefix. Numbers may differ, since prefixes hold the time.
std::size_t match_prefix(std::string_view line, std::string_view prefix) {
  std::size_t at = 0;
  for (std::size_t i = 0; i < prefix.size();) {
    if (at < line.size() && is_digit(prefix[i]) && is_digit(line[at])) {
      while (i < prefix.size() && is_digit(prefix[i])) ++i;
      while (at < line.size() && is_digit(line[at])) ++at;
    } else if (at == line.size() || line[at++] != prefix[i++]) {
      return 0;
    }
  }
  return at;
}

// Where a JSON object or a graph starts in the line, after a log prefix at most.
std::size_t start_in(std::string_view line) {
  line = line.substr(0, kMaxPrefix);
  const std::size_t brace = line.find('{');
  if (brace == kNone) return kNone;
  const std::size_t start = std::min(brace, line.substr(0, brace).find("digraph "));
  const std::string_view prefix = line.substr(0, start);
  // GitHub's Terraform wrapper repeats the whole output in its workflow commands.
  const bool repeats =
      contains(prefix, "::debug::") || contains(prefix, "::set-output") || contains(prefix, "#[debug]");
  // The key of a member, where the start of a document is cut off.
  const bool inside_json = trimmed(prefix).ends_with("\":");
  return repeats || inside_json ? kNone : start;
}

// Where the graph closes, or else the end of the text. It goes by the braces at the ends of lines, because the quotes
// in some versions' graphs do not pair.
std::size_t end_of_graph(std::string_view text, std::size_t begin) {
  int depth = 0;
  for (std::size_t at = begin; at < text.size();) {
    const std::string_view line = line_at(text, at);
    at += line.size();
    if (trimmed(line).ends_with('{')) ++depth;
    if (trimmed(line) == "}" && --depth == 0 && !trimmed(text.substr(at)).starts_with('}')) return at;
  }
  return text.size();
}

struct Candidate {
  DocumentKind kind = DocumentKind::unknown;
  std::size_t begin = 0;
  Outline outline;  // for a graph, only its end
};

// Goes through a text for exports, and blanks the log prefixes in their way.
class Finder {
 public:
  explicit Finder(std::string& text) : text_(text) { text.reserve(text.size() + kPadding); }

  std::optional<Candidate> next() {
    while (at_ < text_.size() && wasted_ <= kMaxPasses * text_.size()) {
      const std::size_t start = start_in(std::string_view(text_).substr(at_, kMaxPrefix).substr(0, line_length()));
      if (start == kNone) {
        skip_line();
        continue;
      }
      const bool had_prefix = blank_prefix(start);
      Candidate found = examine(at_ + start);
      at_first_start_ = false;
      if (is_export(found.kind)) {
        prefixed = prefixed || had_prefix;
        at_ = found.outline.end;
        return found;
      }
      pass_over(found);
    }
    return std::nullopt;
  }

  DocumentKind other_kind() const { return other_kind_ != DocumentKind::unknown ? other_kind_ : kind_of_text(text_); }

  bool prefixed = false;
  bool undecided = false;
  std::optional<Candidate> unclosed_first;  // an object that opens the text, and is of no known kind

 private:
  std::size_t line_length() const { return line_at(std::string_view(text_).substr(at_, kMaxPrefix), 0).size(); }
  void skip_line() { at_ += line_at(text_, at_).size(); }

  bool blank_prefix(std::size_t length) {
    const std::string prefix =
        text_.substr(at_, std::string_view(text_).substr(at_, length).find_last_not_of(kSpace) + 1);
    if (prefix.empty()) return false;
    for (std::size_t at = at_; at < text_.size();) {
      const std::string_view line = line_at(text_, at);
      const std::size_t matched = match_prefix(line, prefix);
      if (matched == 0 && !trimmed(line).empty()) break;
      std::fill_n(text_.begin() + static_cast<std::ptrdiff_t>(at), matched, ' ');
      at += line.size();
      wasted_ += line.size();
    }
    return true;
  }

  Candidate examine(std::size_t begin) const {
    if (text_[begin] == '{') {
      // Braces in a log, as in the text of a plan, may never close, or close around the document.
      const std::size_t first = text_.find_first_not_of(kSpace, begin + 1);
      if (first != kNone && text_[first] != '"')
        return {.begin = begin, .outline = {Outline::Ending::closed, begin + line_at(text_, begin).size()}};
      // simdjson scans all the rest of the text, so it is asked once, and not at each false start.
      std::optional<Outline> outline = at_first_start_ ? outline_whole(text_, begin) : std::nullopt;
      if (!outline) outline = outline_part(text_, begin);
      return {kind_of_json(*outline), begin, std::move(*outline)};
    }
    const std::size_t end = end_of_graph(text_, begin);
    return {kind_of_dot(std::string_view(text_).substr(begin, end - begin)), begin, {Outline::Ending::closed, end}};
  }

  void pass_over(const Candidate& found) {
    const bool is_first = !std::exchange(passed_any_, true);
    if (other_kind_ == DocumentKind::unknown) other_kind_ = found.kind;
    undecided = undecided || may_be_export(found.outline);
    if (found.outline.ending == Outline::Ending::closed) {
      at_ = found.outline.end;
      return;
    }
    wasted_ += found.outline.end - found.begin;
    if (is_first && found.begin == text_.find_first_not_of(kSpace)) unclosed_first = found;
    skip_line();
  }

  std::string& text_;
  std::size_t at_ = 0;
  std::size_t wasted_ = 0;
  bool at_first_start_ = true;
  bool passed_any_ = false;
  DocumentKind other_kind_ = DocumentKind::unknown;
};

void require_closed(const Document& document, const Outline& outline) {
  switch (outline.ending) {
    case Outline::Ending::closed: return;
    case Outline::Ending::cut_off: document.fail(outline.end, "the document is cut off here; export it again");
    case Outline::Ending::broken_string:
      document.fail(outline.end, "the document is cut off or its line is broken inside a string; export it again");
  }
}

// More JSON after the closing brace shows that the object was only a part of a document. Where it goes on, or kNone.
std::size_t continuation(std::string_view text, std::size_t end) {
  const std::size_t next = text.find_first_not_of(kSpace, end);
  return next != kNone && contains(",]}", text.substr(next, 1)) ? next : kNone;
}

std::size_t count_filled_lines(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); at += line_at(text, at).size())
    count += !trimmed(line_at(text, at)).empty();
  return count;
}

void drop_surroundings(Document& document, std::size_t begin, std::size_t end) {
  std::string& text = document.text;
  const std::size_t before = count_filled_lines(std::string_view(text).substr(0, begin));
  const std::size_t after = count_filled_lines(std::string_view(text).substr(end));
  if (before + after > 0) {
    document.notices.push_back(fmt::format("{}: skipped {} line{} around the document ({} before, {} after)",
                                           document.name, before + after, before + after == 1 ? "" : "s", before,
                                           after));
  }
  const auto first = text.begin() + static_cast<std::ptrdiff_t>(begin);
  std::replace_if(
      text.begin(), first, [](char c) { return c != '\n'; }, ' ');
  text.resize(end);
}

}  // namespace

bool Document::has(std::string_view key) const {
  return std::any_of(keys.begin(), keys.end(), [&](const Key& one) { return one.name == key; });
}

void Document::fail(std::size_t offset, std::string_view problem) const {
  const std::string_view before = std::string_view(text).substr(0, offset);
  throw WorkspaceError(fmt::format("{}: line {}, column {}: {}", name,
                                   std::count(before.begin(), before.end(), '\n') + 1,
                                   before.size() - (before.rfind('\n') + 1) + 1, problem));
}

Document find_document(std::string text, std::string name) {
  Document document{std::move(name), std::move(text)};
  if (is_archive(document.text))
    throw WorkspaceError(fmt::format("{}: {}", document.name, explain(DocumentKind::archive)));
  if (remove_colour_codes(document.text)) document.notices.push_back(document.name + ": skipped colour codes");
  Finder finder(document.text);
  const std::optional<Candidate> found = finder.next();
  if (!found) {
    const DocumentKind kind = finder.other_kind();
    if (kind == DocumentKind::unknown && finder.unclosed_first)
      require_closed(document, finder.unclosed_first->outline);
    throw WorkspaceError(fmt::format("{}: {}", document.name, explain(kind)));
  }
  require_closed(document, found->outline);
  const std::size_t goes_on = continuation(document.text, found->outline.end);
  document.kind = found->kind;
  for (const std::string_view key : found->outline.keys)
    document.keys.push_back({std::string(key), static_cast<std::size_t>(key.data() - document.text.data())});
  if (const std::optional<Candidate> second = finder.next()) {
    document.fail(second->begin,
                  "the file holds several plans, states or graphs, and the second starts here. Export them separately: "
                  "`terraform show -json tfplan > plan.json` in each workspace, or Terragrunt's `--json-out-dir`");
  }
  if (goes_on != kNone) {
    document.fail(goes_on,
                  "the text goes on after the outer braces have closed, "
                  "so the document is damaged or its start is cut off; export it again");
  }
  if (finder.prefixed) document.notices.push_back(document.name + ": skipped a log prefix on the document's lines");
  drop_surroundings(document, found->begin, found->outline.end);
  return document;
}

KindGuess guess_kind(std::string text) {
  if (is_archive(text)) return {DocumentKind::archive};
  remove_colour_codes(text);
  const std::size_t first = text.find_first_not_of(kSpace);
  Finder finder(text);
  if (const std::optional<Candidate> found = finder.next()) {
    return {
        .kind = found->kind, .surrounded = found->begin != first, .undecided = found->kind == DocumentKind::fragment};
  }
  return {.kind = finder.other_kind(), .undecided = finder.undecided};
}

}  // namespace tfreach::ingest
