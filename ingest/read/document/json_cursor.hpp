#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ingest/language/json.hpp"
#include "ingest/read/document/document.hpp"

namespace tfreach::ingest {

// A value of a document that is being read from front to back. It can be read once, in one of these ways. An object
// or array that its visitor leaves unread is skipped, and only its quotes and brackets must pair. Null reads as an
// empty value.
class JsonCursor {
 public:
  // Calls visit(key, cursor) for each member of the document's outer object. Keys and texts live until that returns.
  template <typename Visit>
  static void read_document(const Document& document, Visit visit) {
    walk_document(document, erase(visit));
  }

  template <typename Visit>
  void each_member(Visit visit) {
    walk_object(erase(visit));
  }

  template <typename Visit>
  void each_item(Visit visit) {
    auto keyless = [&](std::string_view, JsonCursor& item) { visit(item); };
    walk_array(erase(keyless));
  }

  Json read(JsonArena& arena);
  std::string_view text();  // of a string, a number or a boolean
  std::vector<std::string> texts();

  Json::Kind kind() const;
  bool is_true() { return kind() == Json::Kind::boolean && text() == "true"; }

  // Throws a WorkspaceError that points at this value.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  // simdjson's types stay out of this header, since its header is slow to compile.
  struct Reader;
  struct Value;

  // Unlike std::function it never allocates, and there is one for each object and array.
  struct Visitor {
    void* closure;
    void (*call)(void*, std::string_view, JsonCursor&);
  };

  template <typename Visit>
  static Visitor erase(Visit& visit) {
    return {&visit, [](void* closure, std::string_view key, JsonCursor& value) {
              (*static_cast<Visit*>(closure))(key, value);
            }};
  }

  JsonCursor(Reader& reader, Value& value, int depth);
  static void walk_document(const Document& document, Visitor visitor);
  void walk_object(Visitor visitor);
  void walk_array(Visitor visitor);
  void finish();
  bool is_nested() const { return token_.front() == '{' || token_.front() == '['; }

  Reader& reader_;
  Value& value_;
  int depth_;  // 1 for the outer object
  std::string_view token_;
  bool consumed_ = false;
};

}  // namespace tfreach::ingest
