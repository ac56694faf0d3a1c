#include "ingest/analysis/secrets/secret_names.hpp"

#include <algorithm>
#include <string>
#include <variant>

#include "ingest/analysis/identity/name_memo.hpp"
#include "ingest/analysis/identity/words.hpp"
#include "schema/ascii.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::string_view kSecretWords = " pw psk plaintext kubeconfig dsn bcrypt jwt creds ";
// These count also at the end of a longer word, and in the plural: `DBPASS`, `APITOKENS`.
constexpr std::string_view kSecretEndings[] = {"password",   "passwd",    "passphrase", "passcode",   "pwd",
                                               "pass",       "secret",    "token",      "credential", "apikey",
                                               "privatekey", "secretkey", "accesskey",  "authkey",    "masterkey"};
constexpr std::string_view kInnocentWords = " bypass compass encompass surpass overpass lowpass highpass ";
constexpr std::string_view kWordsBeforeKey =
    " private api access shared preshared license licence master primary secondary client account app application "
    "auth admin signing encryption instrumentation integration routing service subscription deploy customer ";
// A name that ends in one of these describes a secret or points at one: `secret_arn`, `token_ttl`.
constexpr std::string_view kDescriptiveWords =
    " id ids arn arns name names type length version enabled policy ttl endpoint path file count age validity units "
    "days seconds minutes hours required algorithm status ref prefix method mode source format size bits period "
    "date time expiry expiration rotation characters numbers symbols prevention description username user spec "
    "host hostname port region zone ";
// With those, the names of what is kept beside a secret, as in the JSON of a database's credentials.
constexpr std::string_view kSettingWords =
    " engine database dbname db schema identifier env environment stage location namespace bucket cluster group "
    "account project domain protocol scheme driver sslmode ssl class tier state image role ";

bool is_secret_word(std::string_view word) {
  if (is_listed(kSecretWords, word)) return true;
  const std::string_view singular = word.ends_with('s') ? word.substr(0, word.size() - 1) : word;
  return std::any_of(std::begin(kSecretEndings), std::end(kSecretEndings),
                     [&](std::string_view ending) { return word.ends_with(ending) || singular.ends_with(ending); }) &&
         !is_listed(kInnocentWords, word);
}

bool names_secret(std::string_view name) {
  const std::string words = words_of(name);
  if (is_listed(kDescriptiveWords, last_word(words)) || follows(Convention::not_a_secret, name)) return false;
  if (last_word(words) == "wo") return true;  // write-only: Terraform itself does not store it
  std::string_view previous;
  for (std::string_view rest = words; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    if (is_secret_word(word) || ((word == "key" || word == "keys") && is_listed(kWordsBeforeKey, previous)) ||
        (previous == "connection" && word.starts_with("string")) || (previous == "kube" && word == "config") ||
        ((previous == "sas" || previous == "webhook") && (word == "url" || word == "uri"))) {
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

bool is_descriptive_name(std::string_view name) {
  const std::string words = words_of(name);
  return is_listed(kDescriptiveWords, last_word(words)) || is_listed(kSettingWords, last_word(words));
}

bool is_identifier_path(std::string_view path) {
  thread_local NameMemo memo(names_identifier);
  return memo(path);
}

bool is_schema_name(std::string_view name) {
  return std::ranges::all_of(name, [](char c) { return is_lower(c) || is_digit(c) || c == '_'; });
}

bool is_secret_option(std::string_view word) {
  if (!word.starts_with('-') || word.find_first_of("= ") != std::string_view::npos) return false;
  return is_listed(" -p -P -a -u -w --user --auth --key ", word) || is_secret_name(word);
}

bool points_at_secret(std::string_view value) {
  const Shape shape = shape_of(value);
  return shape == Shape::arn || shape == Shape::resource_path;
}

std::array<std::string, 2> naming_members(std::string_view member) {
  constexpr std::string_view kValue = "value";
  if (!member.ends_with(kValue) && !member.ends_with("Value")) return {};
  const std::string stem(member.substr(0, member.size() - kValue.size()));
  if (member.ends_with(kValue)) return {stem + "name", stem + "key"};
  return {stem + "Name", stem + "Key"};
}

}  // namespace tfreach::ingest
