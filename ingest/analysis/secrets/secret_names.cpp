#include <string>
#include <variant>

#include "ingest/analysis/identity/name_memo.hpp"
#include "ingest/analysis/identity/words.hpp"
#include "ingest/analysis/secrets/secrets.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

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
    "date time expiry expiration rotation characters numbers symbols prevention description username user spec ";

bool names_secret(std::string_view name) {
  const std::string words = words_of(name);
  if (is_listed(kDescriptiveWords, last_word(words))) return false;
  if (last_word(words) == "wo") return true;  // write-only: Terraform itself does not store it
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

bool names_identifier(std::string_view path) {
  std::string last;
  bool in_tags = false;
  for (PathStep& step : parse_attribute_path(path)) {
    if (auto* name = std::get_if<std::string>(&step)) {
      last = std::move(*name);
      in_tags = in_tags || follows(Convention::tags, last);
    }
  }
  return !is_secret_name(last) && (in_tags || follows(Convention::public_word, last_word(words_of(last))));
}

}  // namespace

bool is_secret_name(std::string_view name) {
  thread_local NameMemo memo(names_secret);
  return memo(name);
}

bool is_identifier_path(std::string_view path) {
  thread_local NameMemo memo(names_identifier);
  return memo(path);
}

}  // namespace tfreach::ingest
