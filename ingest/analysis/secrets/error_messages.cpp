#include "ingest/analysis/secrets/error_messages.hpp"

#include <algorithm>
#include <cctype>

#include "ingest/analysis/secrets/masking.hpp"
#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

using hcl::ExprKind;

constexpr std::size_t kShortestValue = 3;

bool holds_text(const hcl::Expr& expr, const std::string& text) {
  return (expr.kind == ExprKind::string && expr.text.find(text) != std::string::npos) ||
         std::any_of(expr.operands.begin(), expr.operands.end(),
                     [&](const hcl::Expr& one) { return holds_text(one, text); });
}

void mask_copies(const Json& value, std::string& text) {
  const std::string_view copy = value.is_string() ? value.text() : "";
  for (std::size_t at = 0; copy.size() >= kShortestValue && (at = text.find(copy, at)) != std::string::npos;
       at += kMask.size()) {
    text.replace(at, copy.size(), kMask);
  }
  for (const Json& item : value.items()) mask_copies(item, text);
  for (const JsonMember& member : value.members()) mask_copies(member.value, text);
}

// A word of a sentence, an abbreviation or a small number.
bool is_prose(std::string_view word) {
  const auto all = [](std::string_view text, auto&& test) {
    return std::all_of(text.begin(), text.end(), [&](unsigned char c) { return test(c) != 0; });
  };
  const auto is_lower = [](int c) { return std::islower(c) || c == '\'' || c >= 0x80; };
  if (word.empty() || (word.size() <= 4 && (all(word, ::isupper) || all(word, ::isdigit)))) return true;
  return std::isalpha(static_cast<unsigned char>(word.front())) != 0 && all(word.substr(1), is_lower);
}

}  // namespace

std::string as_prose(const hcl::Expr& message, const std::string& masked) {
  if (message.kind == ExprKind::string) {
    return masked.find(kMask) == std::string::npos ? std::string(trimmed(message.text)) : std::string(kMask);
  }
  if (message.kind != ExprKind::template_) return masked;
  if (masked.starts_with('"')) return masked.substr(1, masked.size() - 2);
  if (!masked.starts_with("<<")) return masked;
  std::string_view lines = trimmed(masked);
  lines = lines.substr(0, lines.rfind('\n'));
  std::string prose;
  for (std::size_t end = lines.find('\n'); end != std::string_view::npos;) {
    lines.remove_prefix(end + 1);
    end = lines.find('\n');
    prose.append(prose.empty() ? "" : "\n").append(trimmed(lines.substr(0, end)));
  }
  return prose;
}

bool repeats_literal(const hcl::Expr& message, const hcl::Expr& condition, bool but_words) {
  const bool is_literal = condition.kind == ExprKind::string || condition.kind == ExprKind::number;
  const bool counts = is_literal && !(but_words && (is_short_word(condition.text) || is_keyword_like(condition.text)));
  if (counts && condition.text.size() >= kShortestValue && holds_text(message, condition.text)) return true;
  return std::any_of(condition.operands.begin(), condition.operands.end(),
                     [&](const hcl::Expr& operand) { return repeats_literal(message, operand, but_words); });
}

std::string without_values(std::string_view message, const Workspace& workspace, const Secrets& secrets) {
  std::string text = secrets.mask(message);
  if (!secrets.keeps_values()) {
    for (const auto& [name, value] : workspace.variables) mask_copies(value, text);
  }
  constexpr std::string_view kSeparators = " \t\n.,;:!?()[]{}\"`";
  std::string masked;
  bool in_quotes = false;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view word = rest.substr(0, std::max<std::size_t>(rest.find_first_of(" \t\n\"`"), 1));
    rest.remove_prefix(word.size());
    if (word == "\"") in_quotes = !in_quotes;
    const std::size_t begin = std::min(word.find_first_not_of(kSeparators), word.size());
    const std::string_view core = word.substr(begin, word.find_last_not_of(kSeparators) + 1 - begin);
    const bool is_wanted = (!in_quotes && is_prose(core)) || (secrets.keeps_values() && !looks_like_key(core));
    const bool kept = core.empty() || (is_wanted && !secrets.is_secret(core));
    masked.append(word.substr(0, begin)).append(kept ? core : kMask).append(word.substr(begin + core.size()));
  }
  return masked;
}

}  // namespace tfreach::ingest
