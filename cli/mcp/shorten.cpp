#include "cli/mcp/shorten.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "query/json.hpp"
#include "schema/json_writer.hpp"

namespace tfreach::cli::mcp {
namespace {

// Writes JSON in which no text has more than `most` bytes, and no list or object more than that many members.
class Shortener {
 public:
  explicit Shortener(std::size_t most) : most_(most) {}

  void write(const query::Cell& cell) {
    const std::string text = cell.text();
    simdjson::dom::parser parser;  // which refuses deep nesting, so that `write` may recurse
    simdjson::dom::element nested;
    const bool is_json = cell.kind() == query::Cell::Kind::json;
    if (is_json && text.size() > most_ && parser.parse(text).get(nested) == simdjson::SUCCESS) return write(nested);
    if (cell.kind() == query::Cell::Kind::text || (is_json && text.size() > most_)) return write_text(text);
    json_.raw(query::to_json(cell));
  }

  void write(const std::vector<std::string>& columns, const std::vector<query::Cell>& row) {
    json_.begin_object();
    const std::size_t kept = std::min(columns.size(), most_);
    for (std::size_t i = 0; i < kept; ++i) {
      write_text(columns[i]);
      write(row.at(i));
    }
    if (kept < columns.size()) json_.string("…").string(mark(columns.size() - kept));
    json_.end_object();
  }

  std::string take() { return printable_json(json_.take()); }
  bool has_cut() const { return has_cut_; }

 private:
  static constexpr std::size_t kBytesOfAnItem = 20;  // so lists get shorter in step with texts

  void write(simdjson::dom::element value) {
    if (value.is_string()) return write_text(value.get_string().value_unsafe());
    if (value.is_array()) return write_list(value.get_array().value_unsafe());
    if (value.is_object()) return write_object(value.get_object().value_unsafe());
    json_.raw(simdjson::minify(value));
  }

  void write_list(simdjson::dom::array list) {
    const std::size_t kept = most_ / kBytesOfAnItem;
    std::size_t count = 0;
    json_.begin_array();
    for (const simdjson::dom::element item : list) {
      if (count++ < kept) write(item);
    }
    if (count > kept) json_.string(mark(count - kept));
    json_.end_array();
  }

  void write_object(simdjson::dom::object object) {
    std::size_t count = 0;
    json_.begin_object();
    for (const auto [name, value] : object) {
      if (count++ >= most_) continue;
      write_text(name);
      write(value);
    }
    if (count > most_) json_.string("…").string(mark(count - most_));
    json_.end_object();
  }

  void write_text(std::string_view text) {
    constexpr std::size_t kNeverCut = 40;  // the mark would be about as long
    const std::size_t kept = std::max(most_, kNeverCut);
    has_cut_ = has_cut_ || text.size() > kept;
    json_.string(shortened_text(text, kept));
  }

  std::string mark(std::size_t left_out) {
    has_cut_ = true;
    return fmt::format("… ({} more)", left_out);
  }

  std::size_t most_;
  JsonWriter json_;
  bool has_cut_ = false;
};

template <typename... Value>
std::string shortened_to_fit(std::size_t most_bytes, bool& is_cut, const Value&... value) {
  for (std::size_t most = most_bytes;; most /= 2) {
    Shortener shortener(most);
    shortener.write(value...);
    std::string json = shortener.take();
    if (json.size() > most_bytes && most > 0) continue;
    is_cut = is_cut || shortener.has_cut();
    return json;
  }
}

}  // namespace

std::string shortened_text(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  std::size_t end = most_bytes;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80U) --end;
  return fmt::format("{}… ({} more bytes)", text.substr(0, end), text.size() - end);
}

std::string shortened_row(const std::vector<std::string>& columns, const std::vector<query::Cell>& row,
                          std::size_t most_bytes, bool& is_cut) {
  return shortened_to_fit(most_bytes, is_cut, columns, row);
}

std::string shortened_value(const query::Cell& cell, std::size_t most_bytes, bool& is_cut) {
  return shortened_to_fit(most_bytes, is_cut, cell);
}

}  // namespace tfreach::cli::mcp
