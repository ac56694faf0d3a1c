#include "ingest/analysis/flow/faint_matches.hpp"

#include <cctype>

#include "ingest/analysis/flow/roles.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {

std::vector<std::string_view> attributes_with_counter(const Workspace& workspace, const ProviderFacts& facts,
                                                      InstanceId producer, std::string_view counter) {
  std::vector<std::string_view> names;
  for (const auto& [name, value] : workspace.values[producer].before.members()) {
    if (value.text() == counter && role_of(facts, workspace.instances[producer].address, name) == SchemaRole::computed)
      names.push_back(name);
  }
  return names;
}

std::vector<std::string_view> attributes_reworded_in(const Workspace& workspace, InstanceId producer,
                                                     std::string_view text) {
  constexpr std::size_t kRandomStart = 4;
  constexpr std::size_t kShortestId = 8;
  constexpr std::size_t kLongestText = 256;
  static const std::vector<std::string_view> kNameParts = names_under(Convention::name_part);
  if (text.size() > kLongestText) return {};
  const bool is_random = follows(Convention::generator, workspace.instances[producer].address.type);
  const std::string letters = folded(text);
  std::vector<std::string_view> names;
  for (const std::string_view name : kNameParts) {
    const std::string value = folded(workspace.values[producer].before[name].text());
    if (value.size() >= (is_random ? kRandomStart : kShortestId) &&
        letters.find(is_random ? value.substr(0, kRandomStart) : value) != std::string::npos)
      names.push_back(name);
  }
  return names;
}

std::string folded(std::string_view text) {
  std::string letters;
  for (const unsigned char c : text) {
    if (std::isalnum(c) != 0) letters += static_cast<char>(std::tolower(c));
  }
  return letters;
}

}  // namespace tfreach::ingest
