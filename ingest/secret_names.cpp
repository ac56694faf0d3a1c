#include <algorithm>
#include <cctype>
#include <string>
#include <variant>

#include "ingest/secrets.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

// The lists are spelled as `words_of` spells a name, so that whole words are found by a plain search.
constexpr std::string_view kSecretWords =
    " password passwords passwd passphrase pwd pass secret secrets token credential credentials apikey privatekey "
    "secretkey accesskey psk plaintext kubeconfig dsn bcrypt jwt ";
constexpr std::string_view kWordsBeforeKey =
    " private api access shared preshared license licence master primary secondary client account app application "
    "auth admin signing encryption instrumentation integration routing service subscription deploy customer ";
// A name that ends in one of these describes a secret or points at one: `secret_arn`, `token_ttl`.
constexpr std::string_view kDescriptiveWords =
    " id ids arn arns name names type length version enabled policy ttl endpoint path file count age validity units "
    "days seconds minutes hours required algorithm status ref prefix method mode source format size bits period "
    "date time expiry expiration rotation characters numbers symbols prevention description username user ";
constexpr std::string_view kIdentifierWords =
    " id ids arn arns name names identifier identifiers link uid urn ip ips address addresses endpoint fqdn hostname "
    "dns bucket namespace ";
constexpr std::string_view kTagMaps = " tags tags_all labels user_labels resource_labels freeform_tags ";

bool is_listed(std::string_view list, std::string_view word) {
  for (std::size_t at = list.find(word, 1); !word.empty() && at != std::string_view::npos;
       at = list.find(word, at + 1)) {
    if (list[at - 1] == ' ' && list.substr(at + word.size(), 1) == " ") return true;
  }
  return false;
}

// Lower case, with a space after each word of snake_case, kebab-case or camelCase.
std::string words_of(std::string_view name) {
  std::string words;
  bool after_lower = false;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_letter = std::isalpha(byte) != 0;
    const bool is_upper = std::isupper(byte) != 0;
    if ((!is_letter || (is_upper && after_lower)) && !words.empty() && words.back() != ' ') words += ' ';
    if (is_letter) words += static_cast<char>(std::tolower(byte));
    after_lower = is_letter && !is_upper;
  }
  if (!words.empty() && words.back() != ' ') words += ' ';
  return words;
}

std::string_view last_word(std::string_view words) {
  if (words.empty()) return words;
  words.remove_suffix(1);
  return words.substr(words.rfind(' ') + 1);
}

}  // namespace

bool is_secret_name(std::string_view name) {
  const std::string words = words_of(name);
  if (is_listed(kDescriptiveWords, last_word(words))) return false;
  std::string_view previous;
  for (std::string_view rest = words; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    if (is_listed(kSecretWords, word) || word.ends_with("password") ||
        (word == "key" && is_listed(kWordsBeforeKey, previous)) ||
        (previous == "connection" && word.starts_with("string")) || (previous == "kube" && word == "config") ||
        (previous == "sas" && word == "url")) {
      return true;
    }
    previous = word;
    rest.remove_prefix(word.size() + 1);
  }
  return false;
}

bool is_identifier_path(std::string_view path) {
  std::string last;
  bool in_tags = false;
  for (PathStep& step : parse_attribute_path(path)) {
    if (auto* name = std::get_if<std::string>(&step)) {
      last = std::move(*name);
      in_tags = in_tags || is_listed(kTagMaps, last);
    }
  }
  return !is_secret_name(last) && (in_tags || is_listed(kIdentifierWords, last_word(words_of(last))));
}

}  // namespace tfreach::ingest
