#include "schema/attribute_path.hpp"

#include <algorithm>
#include <charconv>

#include "schema/quoting.hpp"

namespace tfreach {

std::string with_name(std::string_view path, std::string_view name) {
  std::string out(path);
  std::string_view rest = name;
  if (take_name(rest).empty() || !rest.empty()) {
    out.append("[").append(quote_hcl(name)).append("]");
  } else {
    out.append(path.empty() ? "" : ".").append(name);
  }
  return out;
}

std::string with_index(std::string_view path, std::int64_t index) {
  return std::string(path).append("[").append(std::to_string(index)).append("]");
}

std::string to_string(const AttributePath& path) {
  std::string out;
  for (const PathStep& step : path) {
    const auto* name = std::get_if<std::string>(&step);
    out = name != nullptr ? with_name(out, *name) : with_index(out, std::get<std::int64_t>(step));
  }
  return out;
}

AttributePath parse_attribute_path(std::string_view text) {
  AttributePath path;
  while (!text.empty()) {
    if (!text.starts_with('[')) {
      if (text.starts_with('.')) text.remove_prefix(1);
      const std::string_view name = take_name(text);
      if (name.empty()) break;
      path.emplace_back(std::string(name));
      continue;
    }
    text.remove_prefix(1);
    if (auto key = take_quoted(text)) {
      path.emplace_back(std::move(*key));
    } else {
      std::int64_t index = 0;
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
      if (error != std::errc()) break;
      text.remove_prefix(end - text.data());
      path.emplace_back(index);
    }
    if (!text.starts_with(']')) break;
    text.remove_prefix(1);
  }
  return path;
}

std::string_view root_of(std::string_view path) {
  return {path.begin(), std::ranges::find_if(path, [](char c) { return c == '.' || c == '['; })};
}

std::vector<std::string_view> enclosing_paths(std::string_view path) {
  std::vector<std::string_view> all;
  for (std::string_view rest = path; !rest.empty();) {
    rest.remove_prefix(1);
    take_quoted(rest);
    rest.remove_prefix(root_of(rest).size());
    all.push_back(path.substr(0, path.size() - rest.size()));
  }
  return all;
}

std::string_view parent_of(std::string_view path) {
  const std::vector<std::string_view> enclosing = enclosing_paths(path);
  return enclosing.size() < 2 ? std::string_view() : enclosing[enclosing.size() - 2];
}

std::string schema_path(std::string_view path) {
  std::string out;
  bool in_index = false;
  for (const char c : path.substr(0, path.find("[\""))) {
    if (!in_index && c != '[') out += c;
    in_index = c == '[' || (in_index && c != ']');
  }
  return out;
}

bool is_within(std::string_view path, std::string_view outer) {
  if (!path.starts_with(outer)) return false;
  return outer.empty() || path.size() == outer.size() || path[outer.size()] == '.' || path[outer.size()] == '[';
}

}  // namespace tfreach
