#include "ingest/analysis/flow/rewording.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "ingest/language/functions/function.hpp"
#include "schema/ascii.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

// Items that are out of order and also reworded are compared each with each.
constexpr std::size_t kMaxComparedPairs = 100'000;

std::string without_case_and_ending(std::string_view text) {
  text = trimmed(text);
  if (text.ends_with('.') || text.ends_with('/')) text.remove_suffix(1);
  return in_lower_case(text);
}

bool ends_in_name(std::string_view identifier, std::string_view name) {
  if (name.empty() || identifier.size() <= name.size() || !identifier.ends_with(name)) return false;
  const char separator = identifier[identifier.size() - name.size() - 1];
  return separator == '/' || separator == ':';
}

bool is_release_of(std::string_view release, std::string_view version) {
  return release.starts_with(std::string(version) + '.') &&
         version.find_first_not_of("0123456789.") == std::string_view::npos;
}

// A policy turns an account's number into the ARN of its root.
bool is_root_of_account(std::string_view arn, std::string_view account) {
  return arn.starts_with("arn:") && arn.ends_with("::" + std::string(account) + ":root");
}

bool are_synonyms(const std::string& a, const std::string& b) {
  return follows(Convention::synonyms, a + '=' + b) || follows(Convention::synonyms, b + '=' + a);
}

bool is_reworded(const std::string& written, const std::string& recorded) {
  const std::string ours = without_case_and_ending(written);
  const std::string theirs = without_case_and_ending(recorded);
  return ours == theirs || ends_in_name(theirs, ours) || ends_in_name(ours, theirs) || is_release_of(theirs, ours) ||
         is_root_of_account(theirs, ours) || are_synonyms(ours, theirs);
}

bool looks_like_json(const Value& value) {
  const std::string_view text = trimmed(value.text());
  return text.starts_with('{') || text.starts_with('[');
}

Value result_of(std::string_view function, const Value& text) {
  const Value argument = text.bare();
  EvaluationContext context{.steps_left = kMaxValueSize};
  return call(find_function(function), {&argument, 1}, context);
}

// The function that may have given this hash, by the number of its hexadecimal digits. Null if the text is no hash.
const char* hash_function_of(std::string_view text) {
  if (text.find_first_not_of("0123456789abcdef") != std::string_view::npos) return nullptr;
  return text.size() == 32 ? "md5" : text.size() == 40 ? "sha1" : text.size() == 64 ? "sha256" : nullptr;
}

Agreement compare_encoded(const Value& ours, const Value& theirs) {
  const auto gives = [](std::string_view function, const Value& text, const Value& wanted) {
    return result_of(function, text).text() == wanted.text();
  };
  if (gives("base64encode", ours, theirs) || gives("base64encode", theirs, ours)) return Agreement::same;
  const char* hash = hash_function_of(theirs.text());
  if (hash == nullptr) return Agreement::differs;
  // What is given in base64 is hashed as its bytes.
  const bool same = gives(hash, ours, theirs) || gives(hash, result_of("base64decode", ours), theirs);
  return same ? Agreement::same : Agreement::differs;
}

// The items that the other sequence does not have letter for letter.
std::vector<Value> items_not_in(const Value& sequence, const Value& other) {
  std::unordered_set<std::string> texts;
  for (const Value& item : other.items()) {
    if (auto text = text_of(item)) texts.insert(std::move(*text));
  }
  std::vector<Value> items = sequence.items();
  std::erase_if(items, [&](const Value& item) {
    const auto text = text_of(item);
    return is_blank(item) || (text && texts.contains(*text));
  });
  return items;
}

// It recurses as deep as the values are, which is limited, and enters a text as JSON only once.
class RecordComparison {
 public:
  explicit RecordComparison(Leeway leeway, bool in_document = false) : leeway_(leeway), in_document_(in_document) {}

  Agreement of(const Value& ours, const Value& theirs) {
    if (!ours.is_collection() && !ours.is_concrete()) return Agreement::undecided;
    if (ours.is_sequence() && theirs.is_sequence()) return of_sequences(ours.bare(), theirs);
    if (ours.is(Value::Kind::map) && theirs.is(Value::Kind::map)) return of_maps(ours.bare(), theirs);
    if (text_of(ours) && text_of(theirs)) return of_primitives(ours, theirs);
    if (is_blank(ours) && is_blank(theirs)) return Agreement::same;
    if (leeway_ != Leeway::none) {
      if (ours.is_sequence() && ours.length() == 1) return of(ours.bare().at(0), theirs);
      if (theirs.is_sequence() && theirs.length() == 1) return of(ours, theirs.at(0));
    }
    return is_blank(theirs) && !ours.is_concrete() ? Agreement::undecided : Agreement::differs;
  }

 private:
  Agreement of_primitives(const Value& ours, const Value& theirs) const {
    const std::string written = text_of(ours).value_or("");
    const std::string recorded = text_of(theirs).value_or("");
    if (written == recorded) return Agreement::same;
    if (leeway_ == Leeway::none) return Agreement::differs;
    if (is_reworded(written, recorded) || (is_blank(ours) && is_blank(theirs))) return Agreement::same;
    if (number_of(ours) && number_of(ours) == number_of(theirs)) return Agreement::same;
    if (!in_document_ && looks_like_json(ours) && looks_like_json(theirs)) {
      const Value our_document = result_of("jsondecode", ours);
      const Value their_document = result_of("jsondecode", theirs);
      if (our_document.is(Value::Kind::error) || their_document.is(Value::Kind::error)) return Agreement::differs;
      if (!their_document.is_concrete()) return Agreement::undecided;
      return RecordComparison(Leeway::rewording, true).of(our_document, their_document);
    }
    return ours.text().empty() || theirs.text().empty() ? Agreement::differs : compare_encoded(ours, theirs);
  }

  // A provider adds plain defaults to a document, such as `"essential": true`, but no clause.
  bool may_be_filled_in(const Value& theirs) const {
    return is_blank(theirs) || leeway_ >= Leeway::more_keys || (in_document_ && !theirs.is_collection());
  }

  Agreement of_maps(const Value& ours, const Value& theirs) {
    Agreement worst = Agreement::same;
    for (std::size_t index = 0; index < ours.length() && worst != Agreement::differs; ++index) {
      const Value member = ours.at(index);
      if (!member.is(Value::Kind::null))
        worst = std::min(worst, of(member, theirs.find(ours.key(index)).value_or(Value())));
    }
    for (std::size_t index = 0; index < theirs.length() && worst != Agreement::differs; ++index) {
      const bool is_written = !ours.find(theirs.key(index)).value_or(Value()).is(Value::Kind::null);
      if (!is_written && !may_be_filled_in(theirs.at(index))) worst = Agreement::differs;
    }
    return worst;
  }

  Agreement of_sequences(const Value& ours, const Value& theirs) {
    Agreement in_order = ours.length() == theirs.length() ? Agreement::same : Agreement::differs;
    for (std::size_t index = 0; index < ours.length() && in_order != Agreement::differs; ++index)
      in_order = std::min(in_order, of(ours.at(index), theirs.at(index)));
    if (in_order != Agreement::differs || (leeway_ == Leeway::none && ours.is(Value::Kind::list))) return in_order;
    return in_any_order(items_not_in(ours, theirs), items_not_in(theirs, ours));
  }

  Agreement in_any_order(const std::vector<Value>& ours, const std::vector<Value>& theirs) {
    if (ours.size() * theirs.size() > pairs_left_) return Agreement::undecided;
    pairs_left_ -= ours.size() * theirs.size();
    Agreement worst = Agreement::same;
    std::vector<bool> is_matched(theirs.size(), leeway_ == Leeway::more_items);
    for (const Value& item : ours) {
      Agreement best = item.is(Value::Kind::opaque) ? Agreement::undecided : Agreement::differs;
      for (std::size_t index = 0; index < theirs.size(); ++index) {
        const Agreement agreement = of(item, theirs[index]);
        if (agreement != Agreement::differs) is_matched[index] = true;
        best = std::max(best, agreement);
      }
      worst = std::min(worst, best);
    }
    return std::count(is_matched.begin(), is_matched.end(), false) > 0 ? Agreement::differs : worst;
  }

  Leeway leeway_;
  bool in_document_;
  std::size_t pairs_left_ = kMaxComparedPairs;
};

}  // namespace

Agreement compare_with_recorded(const Value& evaluated, Json recorded, Leeway leeway) {
  if (text_of(evaluated) == recorded.text() && !recorded.text().empty()) return Agreement::same;  // as most are
  return compare_with_recorded(evaluated, Value::of_json(recorded), leeway);
}

Agreement compare_with_recorded(const Value& evaluated, const Value& recorded, Leeway leeway) {
  try {
    return RecordComparison(leeway).of(evaluated, recorded);
  } catch (const TooMuchWork&) {
    return Agreement::undecided;
  }
}

bool is_blank(const Value& value) {
  if (!value.is_collection()) {
    const auto text = text_of(value);
    return text ? text->empty() || (!value.is(Value::Kind::string) && (*text == "false" || *text == "0"))
                : value.is(Value::Kind::null);
  }
  const Value bare = value.bare();
  for (std::size_t index = 0; index < bare.length(); ++index) {
    if (!is_blank(bare.at(index))) return false;
  }
  return true;
}

}  // namespace tfreach::ingest
