#include "ingest/analysis/secrets/free_text.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "ingest/analysis/identity/words.hpp"
#include "ingest/analysis/secrets/json_text.hpp"
#include "ingest/analysis/secrets/secret_names.hpp"
#include "ingest/analysis/secrets/text_shapes.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kShortestDoubtfulValue = 4;

// These name a secret too seldom to hide its copies: `auth` is mostly `none`, and `key` the name of a tag.
constexpr std::string_view kDoubtfulWords =
    " auth authorization authorisation bearer cookie header headers key keys pin salt seed hmac signature login "
    "identified ";

bool has_doubtful_word(std::string_view name) {
  const std::string words = words_of(name);
  const std::vector<TextSpan> spans = runs_of(words, 1, [](char c) { return c != ' '; });
  return std::any_of(spans.begin(), spans.end(),
                     [&](TextSpan word) { return is_listed(kDoubtfulWords, word.in(words)); });
}

bool is_suspect_word(std::string_view word, bool in_sentence) {
  const Shape shape = shape_of(word);
  if (shape != Shape::none) return shape == Shape::uuid;
  const bool is_short_option = word.starts_with('-') && is_secret_option(word.substr(0, 2));  // `-phunter2`
  const bool is_login = word.find('@') != std::string_view::npos && word.find_first_of(":/") < word.find('@');
  return is_short_option || is_login || is_secret_option(word) ||
         (in_sentence ? is_secret_name(word) : is_doubtful_name(word)) || looks_like_password(word);
}

bool has_suspect_word(std::string_view text) {
  constexpr std::string_view kBetweenWords = " \t\r\n\"'`,;=()[]{}<>|\\";
  const bool is_sentence = text.find_first_of("\n\"'=:<") == std::string_view::npos;  // as `The key of the bucket`
  const std::vector<TextSpan> words =
      runs_of(text, 2, [&](char c) { return kBetweenWords.find(c) == std::string_view::npos; });
  return std::any_of(words.begin(), words.end(),
                     [&](TextSpan word) { return is_suspect_word(word.in(text), is_sentence); });
}

class TextJudge {
 public:
  bool judge_text(std::string_view path, std::string_view text) {
    if (text.find_first_of("{[") != std::string_view::npos && nesting_ < kMostNestedTexts) {
      JsonArena arena;
      if (const Json document = parse_json_text(text, arena); !document.is_null()) {
        ++nesting_;
        const bool is_suspect = judge_value(std::string(path), document);
        --nesting_;
        return is_suspect;
      }
    }
    const Shape shape = shape_of(text);
    if (shape != Shape::none && shape != Shape::uuid) return false;
    if (looks_like_key(text)) return true;
    const bool is_word = (is_plain(text) && shape == Shape::none) || is_keyword_like(text);
    if (!is_word && text.size() >= kShortestDoubtfulValue && has_doubtful_word(path)) return true;
    return (text.starts_with('-') || text.find_first_of(" \t\n=<{@") != std::string_view::npos) &&
           has_suspect_word(text);
  }

 private:
  bool judge_value(const std::string& path, const Json& value) {
    if (value.is_string()) return judge_text(path, value.text());
    const auto in_item = [&](const Json& item) { return judge_value(path, item); };
    const auto in_member = [&](const JsonMember& member) {
      std::string_view name = name_of_member(value, member.key);
      name.remove_prefix(name.rfind(':') + 1);  // a policy's `token.actions.githubusercontent.com:aud` is no token
      if (is_secret_name(name)) return has_content(member.value);
      // Of the enclosing names, only one that casts doubt matters.
      return judge_value(has_doubtful_word(path) ? path : std::string(name), member.value);
    };
    return std::any_of(value.items().begin(), value.items().end(), in_item) ||
           std::any_of(value.members().begin(), value.members().end(), in_member);
  }

  static bool has_content(const Json& value) {
    if (!value.items().empty() || !value.members().empty()) return true;
    return value.kind() != Json::Kind::boolean && !value.text().empty() && !points_at_secret(value.text());
  }

  int nesting_ = 0;
};

}  // namespace

bool is_doubtful_name(std::string_view name) { return is_secret_name(name) || has_doubtful_word(name); }

bool may_hold_secret(std::string_view path, std::string_view text) { return TextJudge().judge_text(path, text); }

}  // namespace tfreach::ingest
