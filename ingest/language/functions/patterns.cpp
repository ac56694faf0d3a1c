// Regular expressions. Go's are RE2's, in syntax and in which match they prefer.
#include "ingest/language/functions/patterns.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <vector>

#include "ingest/language/functions/text_values.hpp"
#include "ingest/language/text/unicode.hpp"

namespace tfreach::ingest {
namespace {

using Groups = std::vector<re2::StringPiece>;  // the whole match first; one that took no part has no data

// Go also writes a named group as `(?<name>`, and has no `\C`.
std::string in_re2_syntax(std::string pattern) {
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern.compare(at, 2, "\\C") == 0) throw Unevaluable();
    if (pattern.compare(at, 3, "(?<") == 0) pattern.insert(at + 2, "P");
    if (pattern[at] == '\\') ++at;
  }
  return pattern;
}

class Pattern {
 public:
  explicit Pattern(const std::string& pattern) : regex_(in_re2_syntax(pattern), RE2::Quiet) {
    if (regex_.ok()) return;
    // Go allows larger programs, and knows more names of Unicode classes.
    const bool may_be_valid = regex_.error_code() == RE2::ErrorPatternTooLarge ||
                              regex_.error_arg().starts_with("\\p") || regex_.error_arg().starts_with("\\P");
    if (may_be_valid) throw Unevaluable();
    throw InvalidCall();
  }

  // Calls `visit` with each match until it returns false. An empty match just after another does not count.
  template <typename Visit>
  void each_match(const std::string& subject, Visit visit) const {
    Groups groups(1 + regex_.NumberOfCapturingGroups());
    const auto count = static_cast<int>(groups.size());
    std::size_t end = std::string::npos;
    for (std::size_t at = 0;
         at <= subject.size() && regex_.Match(subject, at, subject.size(), RE2::UNANCHORED, groups.data(), count);) {
      const std::size_t begin = groups[0].data() - subject.data();
      if ((!groups[0].empty() || begin != end) && !visit(groups)) return;
      at = end = begin + groups[0].size();
      if (groups[0].empty())
        at += std::max<std::size_t>(1, text::first_code_point(std::string_view(subject).substr(at)).size());
    }
  }

  // A string without groups, a tuple of unnamed ones, or an object of named ones.
  Value value_of(const Groups& groups) const {
    const auto group = [&](std::size_t index) {
      return groups[index].data() == nullptr ? Value::null(Type::string()) : Value::string(std::string(groups[index]));
    };
    if (groups.size() == 1) return group(0);
    const auto& names = regex_.CapturingGroupNames();
    if (names.empty()) {
      std::vector<Value> items;
      for (std::size_t index = 1; index < groups.size(); ++index) items.push_back(group(index));
      return Value::tuple(std::move(items));
    }
    if (names.size() != groups.size() - 1) throw InvalidCall();
    Value::Members members;
    for (const auto& [index, name] : names) members.emplace_back(name, group(index));
    return Value::object(std::move(members));
  }

  Type result_type() const { return value_of(Groups(1 + regex_.NumberOfCapturingGroups())).type(); }

  // By its number or its name. Empty if there is no such group.
  re2::StringPiece group(const Groups& groups, const std::string& name) const {
    const auto& names = regex_.CapturingGroupNames();
    for (int index = 0; index < static_cast<int>(groups.size()); ++index) {
      const bool is_meant = name == std::to_string(index) || (names.contains(index) && names.at(index) == name);
      if (is_meant && groups[index].data() != nullptr) return groups[index];
    }
    return "";
  }

 private:
  RE2 regex_;
};

void append_expanded(std::string& out, re2::StringPiece replacement, const Pattern& pattern, const Groups& groups) {
  static const LazyRE2 kReference{R"(\$(?:([\pL\p{Nd}_]+)|\{([\pL\p{Nd}_]+)\}))"};
  while (!replacement.empty()) {
    std::string bare;
    std::string braced;
    if (replacement[0] == '$' && RE2::Consume(&replacement, *kReference, &bare, &braced)) {
      append_within_limit(out, std::string(pattern.group(groups, bare + braced)));
      continue;
    }
    append_within_limit(out, {replacement.data(), 1});
    replacement.remove_prefix(replacement.starts_with("$$") ? 2 : 1);
  }
}

Value regex(Arguments args) {
  const Pattern pattern(args[0].text());
  std::optional<Value> found;
  pattern.each_match(args[1].text(), [&](const Groups& groups) {
    found = pattern.value_of(groups);
    return false;
  });
  return required(std::move(found));
}

Value regexall(Arguments args) {
  const Pattern pattern(args[0].text());
  std::vector<Value> found;
  pattern.each_match(args[1].text(), [&](const Groups& groups) {
    args.context().spend(groups.size());
    found.push_back(pattern.value_of(groups));
    return true;
  });
  return Value::list(pattern.result_type(), std::move(found));
}

}  // namespace

std::string replace_matches(const std::string& pattern, const std::string& subject, const std::string& replacement) {
  const Pattern compiled(pattern);
  std::string out;
  const char* copied = subject.data();
  compiled.each_match(subject, [&](const Groups& groups) {
    append_within_limit(out, {copied, groups[0].data()});
    append_expanded(out, replacement, compiled, groups);
    copied = groups[0].data() + groups[0].size();
    return true;
  });
  return out.append(copied, subject.data() + subject.size());
}

std::span<const Function> pattern_functions() {
  static const std::vector<Function> kTable{
      {.name = "regex", .parameters = {text_parameter(), text_parameter()}, .result = Type::any(), .compute = regex},
      {.name = "regexall",
       .parameters = {text_parameter(), text_parameter()},
       .result = Type::list(Type::any()),
       .compute = regexall},
  };
  return kTable;
}

}  // namespace tfreach::ingest
