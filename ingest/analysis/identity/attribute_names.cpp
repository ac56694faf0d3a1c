#include "ingest/analysis/identity/attribute_names.hpp"

#include <string>

#include "ingest/analysis/identity/name_memo.hpp"
#include "ingest/analysis/identity/words.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

bool ends_in_id(std::string_view name) { return name.ends_with("ids") || name.ends_with("id"); }

NameMeaning judge_name(std::string_view name) {
  const std::string words = words_of(name);
  const std::string_view last = last_word(words);
  return {
      .id = ends_in_id(name),
      .reference = follows(Convention::reference_word, last) && !follows(Convention::not_a_reference, name),
      .address = follows(Convention::address_word, last) || name.ends_with("dns_name") || name.ends_with("domain_name"),
      .digest = follows(Convention::digest_word, last) || name.starts_with("user_data"),
      .key = last == "key" || last == "auth"};
}

}  // namespace

NameMeaning meaning_of(std::string_view name) {
  thread_local NameMemo memo(judge_name);
  return memo(name);
}

Shape shape_of(const Attribute& attribute) {
  std::string_view path = attribute.path;
  if (path.ends_with(']')) path = path.substr(0, path.rfind('['));
  return shape_of(attribute.value, ends_in_id(path));
}

}  // namespace tfreach::ingest
