#pragma once

#include <string>
#include <string_view>

// The words of an attribute's name, by which the rules for secrets and identifiers work for any provider.
namespace tfreach::ingest {

// Lower case, with a space after each word of snake_case, kebab-case or camelCase.
std::string words_of(std::string_view name);
std::string_view last_word(std::string_view words);

// Whether the word is in the list. `list` has a space on both sides of each word.
bool is_listed(std::string_view list, std::string_view word);

}  // namespace tfreach::ingest
