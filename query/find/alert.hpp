#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tfreach::query {

// A piece of an alert that may name an object.
struct Mention {
  enum class Kind {
    word,        // letters only, in running text
    name,        // quoted, after a label, or not spelled like a word; also a UUID or a URL, as most name no object
    identifier,  // by its shape, so that it is worth saying if nothing has it
  };
  std::string text;
  Kind kind = Kind::word;
};

// The mentions in an alert, each once, in the order of the text.
//
// No JSON is parsed. An alert is often JSON inside a string of other JSON, cut off, or in the middle of a log line, and
// all of those read alike once the escapes are undone: `"{\"id\":\"i-0a1b\"}"` becomes `"{"id":"i-0a1b"}"`. What
// stands before `":` is a key, and is left out unless it is an identifier.
std::vector<Mention> mentions_in(std::string_view alert);

}  // namespace tfreach::query
