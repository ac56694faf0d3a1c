#include "ingest/workspace/module_versions.hpp"

#include <algorithm>

#include "ingest/language/text/bytes.hpp"
#include "schema/tsv.hpp"

namespace tfreach::ingest {

std::string source_parameter(std::string_view source, std::string_view name) {
  const std::size_t query = source.rfind('?');  // a password may hold one too
  source = query == std::string_view::npos ? "" : source.substr(query + 1);
  while (!source.empty()) {
    std::string_view value = take_field(source, '&');
    if (take_field(value, '=') != name) continue;
    // People also write the subdirectory last: `?ref=v1//modules/vpc`.
    value = value.substr(0, value.find("//"));
    return value.find('%') == std::string_view::npos ? std::string(value) : text::from_query(value).value_or("");
  }
  return "";
}

std::string_view pinned_version(std::string_view constraint) {
  constraint.remove_prefix(std::min(constraint.find_first_not_of("= v"), constraint.size()));
  constraint = constraint.substr(0, constraint.find_last_not_of(' ') + 1);
  const std::string_view numbers = constraint.substr(0, constraint.find_first_of("-+"));
  const bool is_exact = numbers.find_first_not_of("0123456789.") == std::string_view::npos &&
                        std::ranges::count(numbers, '.') == 2 && constraint.find(',') == std::string_view::npos;
  return is_exact ? constraint : "";
}

ModuleSource written_source(std::string_view source, std::string_view constraint) {
  // Terragrunt names a registry's module as `tfr:///NAMESPACE/NAME/PROVIDER?version=1.2.0`.
  ModuleSource written{std::string(source), source_parameter(source, source.starts_with("hg::") ? "rev" : "ref"),
                       source.starts_with("tfr:") ? source_parameter(source, "version") : std::string(constraint)};
  if (written.version.empty()) written.version = pinned_version(written.constraint);
  return written;
}

}  // namespace tfreach::ingest
