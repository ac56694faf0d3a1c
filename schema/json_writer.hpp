#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tfreach {

// Writes one JSON value, from front to back. Bytes that are not UTF-8 pass through, so that a name which goes to SQL
// in an array still finds its row; what is printed goes through `printable_json`, which replaces them.
class JsonWriter {
 public:
  enum class Layout { compact, indented };

  explicit JsonWriter(Layout layout = Layout::compact);
  ~JsonWriter();

  JsonWriter& begin_object();
  JsonWriter& end_object();
  JsonWriter& begin_array();
  JsonWriter& end_array();
  JsonWriter& string(std::string_view text);  // a value, or a member's key
  JsonWriter& raw(std::string_view json);     // a value that is JSON already, such as a number's digits

  // What has been written since the last call, so that a long document need not be held.
  std::string take();

 private:
  template <typename Write>
  JsonWriter& apply(Write write);

  struct State;
  std::unique_ptr<State> state_;
};

// `["a","b"]`
std::string json_strings(const std::vector<std::string>& texts);

}  // namespace tfreach
