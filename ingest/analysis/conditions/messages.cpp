#include "ingest/analysis/conditions/messages.hpp"

#include <algorithm>
#include <cctype>

#include "ingest/language/hcl/template_text.hpp"

namespace tfreach::ingest {
namespace {

using hcl::ExprKind;

constexpr std::size_t kShortestValue = 3;

// Terraform trims a message.
std::string_view trimmed(std::string_view text) { return hcl::trim_end(hcl::trim_start(text)); }

bool fits_template(std::string_view message, const hcl::Expr& written) {
  if (written.kind != ExprKind::template_) return true;
  for (const hcl::Expr& part : written.operands) {
    if (part.kind != ExprKind::string) continue;
    const std::string_view text = trimmed(part.text);
    const std::size_t at = message.find(text);
    if (at == std::string_view::npos || (&part == &written.operands.front() && at != 0)) return false;
    if (&part == &written.operands.back()) return message.ends_with(text);
    message.remove_prefix(at + text.size());
  }
  return true;
}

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

Senders senders_of(std::string_view message, const std::vector<ConditionBlock>& conditions) {
  std::vector<std::size_t> equal;
  std::vector<std::size_t> fitting;
  std::vector<std::size_t> computed;  // Terraform withholds one that holds a sensitive value
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const hcl::Expr* written = conditions[i].error_message.get();
    if (written != nullptr && written->kind == ExprKind::string) {
      if (trimmed(written->text) == trimmed(message)) equal.push_back(i);
      continue;
    }
    computed.push_back(i);
    if (written == nullptr || fits_template(trimmed(message), *written)) fitting.push_back(i);
  }
  return !equal.empty() ? equal : !fitting.empty() ? fitting : computed;
}

}  // namespace

std::map<Senders, std::size_t> count_by_senders(const std::vector<std::string>& messages,
                                                const std::vector<ConditionBlock>& conditions) {
  std::vector<Senders> candidates;
  candidates.reserve(messages.size());
  for (const std::string& message : messages) candidates.push_back(senders_of(message, conditions));
  // A condition gives one message, so the only sender of one is not that of another.
  std::vector<bool> spent(conditions.size());
  std::stable_sort(candidates.begin(), candidates.end(), [](auto& a, auto& b) { return a.size() < b.size(); });
  std::map<Senders, std::size_t> counts;
  for (Senders& senders : candidates) {
    const auto is_spent = [&](std::size_t sender) { return spent[sender]; };
    if (!std::all_of(senders.begin(), senders.end(), is_spent)) std::erase_if(senders, is_spent);
    if (senders.size() == 1) spent[senders.front()] = true;
    ++counts[senders];
  }
  return counts;
}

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

bool repeats_literal(const hcl::Expr& message, const hcl::Expr& condition) {
  const bool is_literal = condition.kind == ExprKind::string || condition.kind == ExprKind::number;
  if (is_literal && condition.text.size() >= kShortestValue && holds_text(message, condition.text)) return true;
  return std::any_of(condition.operands.begin(), condition.operands.end(),
                     [&](const hcl::Expr& operand) { return repeats_literal(message, operand); });
}

std::string without_values(std::string_view message, const Workspace& workspace) {
  std::string text = workspace.secrets.mask(message);
  if (!workspace.keep_values) {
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
    const bool kept = core.empty() ||
                      (!workspace.secrets.is_secret(core) && (workspace.keep_values || (!in_quotes && is_prose(core))));
    masked.append(word.substr(0, begin)).append(kept ? core : kMask).append(word.substr(begin + core.size()));
  }
  return masked;
}

}  // namespace tfreach::ingest
