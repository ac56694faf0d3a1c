#include "ingest/analysis/conditions/messages.hpp"

#include <algorithm>

#include "ingest/language/text/unicode.hpp"

namespace tfreach::ingest {
namespace {

using hcl::ExprKind;

// Terraform trims a message that it reports.
std::string_view as_reported(std::string_view text) { return text::trim_space(text); }

bool fits_template(std::string_view message, const hcl::Expr& written) {
  if (written.kind != ExprKind::template_) return true;
  for (const hcl::Expr& part : written.operands) {
    if (part.kind != ExprKind::string) continue;
    const std::string_view text = as_reported(part.text);
    const std::size_t at = message.find(text);
    if (at == std::string_view::npos || (&part == &written.operands.front() && at != 0)) return false;
    if (&part == &written.operands.back()) return message.ends_with(text);
    message.remove_prefix(at + text.size());
  }
  return true;
}

Senders senders_of(std::string_view message, const std::vector<ConditionBlock>& conditions) {
  std::vector<std::size_t> equal;
  std::vector<std::size_t> fitting;
  std::vector<std::size_t> computed;  // any of these may be it, as Terraform replaces a sensitive message
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const hcl::Expr* written = conditions[i].error_message.get();
    if (written != nullptr && written->kind == ExprKind::string) {
      if (as_reported(written->text) == as_reported(message)) equal.push_back(i);
      continue;
    }
    computed.push_back(i);
    if (written == nullptr || fits_template(as_reported(message), *written)) fitting.push_back(i);
  }
  return !equal.empty() ? equal : !fitting.empty() ? fitting : computed;
}

}  // namespace

std::map<Senders, std::size_t> count_by_senders(const std::vector<std::string>& messages,
                                                const std::vector<ConditionBlock>& conditions) {
  std::vector<Senders> candidates;
  candidates.reserve(messages.size());
  for (const std::string& message : messages) candidates.push_back(senders_of(message, conditions));
  // A condition gives at most one message. So one that alone could have given a message did not give another.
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

}  // namespace tfreach::ingest
