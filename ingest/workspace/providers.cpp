#include "ingest/workspace/providers.hpp"

#include <algorithm>
#include <string>

#include "schema/ascii.hpp"
#include "schema/requirement.hpp"
#include "schema/tsv.hpp"

namespace tfreach::ingest {

UsedProvider& provider_entry(std::vector<UsedProvider>& providers, std::string_view source) {
  const std::string name = short_source(source);
  const auto place = std::ranges::lower_bound(providers, name, {}, &UsedProvider::source);
  return place != providers.end() && place->source == name ? *place : *providers.insert(place, {name});
}

void constrain(std::string& all, std::string_view constraint) {
  while (!constraint.empty()) {
    const std::string_view term = trimmed(take_field(constraint, ','));
    const bool is_new = (", " + all + ",").find(", " + std::string(term) + ",") == std::string::npos;
    if (is_new && !term.empty()) all.append(all.empty() ? "" : ", ").append(term);
  }
}

}  // namespace tfreach::ingest
