#include "ingest/read/source/parse_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "ingest/language/hcl/parser.hpp"
#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

// Whether a heredoc is open after these whole lines.
bool ends_in_heredoc(std::string_view lines) {
  std::string_view marker;
  while (!lines.empty()) {
    const std::size_t end = lines.find('\n');
    const std::string_view line = trimmed(lines.substr(0, end));
    lines.remove_prefix(end + 1);
    if (!marker.empty()) {
      if (line == marker) marker = {};
    } else if (const std::size_t opening = line.rfind("<<"); opening != std::string_view::npos) {
      marker = line.substr(opening + 2);
      if (marker.starts_with('-')) marker.remove_prefix(1);
    }
  }
  return !marker.empty();
}

FaultyLine line_at(std::string_view text, std::size_t offset) {
  const std::string_view earlier = text.substr(0, text.substr(0, offset).rfind('\n') + 1);
  std::string_view line = text.substr(earlier.size());
  line = line.substr(0, line.find('\n'));
  if (line.ends_with('\r')) line.remove_suffix(1);
  const auto number = static_cast<std::size_t>(std::count(earlier.begin(), earlier.end(), '\n')) + 1;
  return {std::string(line), number, offset - earlier.size(), ends_in_heredoc(earlier)};
}

// HCL ends a comment only at a line feed. So Terraform reads "# sizes\rsize = 1\r" as one comment, and says nothing.
bool has_text_after_carriage_return(std::string_view comments) {
  for (std::size_t at = comments.find('\r'); at != std::string_view::npos; at = comments.find('\r', at + 1)) {
    const std::size_t end = comments.find_first_of("\r\n", at + 1);
    const std::string_view line = trimmed(comments.substr(at + 1, end - (at + 1)));
    if (!line.empty() && !line.starts_with('#') && !line.starts_with("//")) return true;
  }
  return false;
}

SourceError carriage_return_error(const SourceFile& file) {
  return SourceError(
      file.name + ": its lines end in a bare carriage return, which is no line break in HCL; save it with LF or CRLF");
}

}  // namespace

void parse_file(SourceFile& file, JsonSyntax parse_json) {
  if (file.text.starts_with("\xFF\xFE") || file.text.starts_with("\xFE\xFF")) {
    throw SourceError(file.name + ": the file is UTF-16, and Terraform reads only UTF-8");
  }
  try {
    file.body = file.name.ends_with(".json") ? parse_json(file.text) : hcl::parse_body(file.text);
  } catch (const hcl::SyntaxError& error) {
    const std::string_view rest = std::string_view(file.text).substr(std::min(error.offset(), file.text.size()));
    if (rest.starts_with('\r') && !rest.starts_with("\r\n")) throw carriage_return_error(file);
    const auto line = std::make_shared<const FaultyLine>(line_at(file.text, error.offset()));
    throw SourceError(fmt::format("{}:{}:{}: {}", file.name, line->number, line->column + 1, error.what()), line);
  }
}

void parse_settings_file(SourceFile& file) {
  parse_file(file, hcl::parse_json_attributes);
  const bool is_all_comment = file.body.attributes.empty() && file.body.blocks.empty() && !file.name.ends_with(".json");
  if (is_all_comment && has_text_after_carriage_return(file.text)) throw carriage_return_error(file);
}

}  // namespace tfreach::ingest
