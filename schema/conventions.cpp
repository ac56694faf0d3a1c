#include "schema/conventions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "schema/catalogue/by_hand/attributes.tsv.hpp"
#include "schema/catalogue/by_hand/identifiers.tsv.hpp"
#include "schema/catalogue/by_hand/resource_types.tsv.hpp"
#include "schema/catalogue/by_hand/searches.tsv.hpp"
#include "schema/catalogue/by_hand/secrets.tsv.hpp"
#include "schema/catalogue/by_hand/settings.tsv.hpp"
#include "schema/tsv.hpp"

namespace tfreach {
namespace {

// A name in which one `*` may stand for any text.
struct NamePattern {
  std::string_view text;
  std::size_t star = text.find('*');

  bool matches(std::string_view name) const {
    if (star == std::string_view::npos) return name == text;
    return name.starts_with(text.substr(0, star)) && name.substr(star).ends_with(text.substr(star + 1));
  }

  // A look at the two ends, which rules out most names without a call of memcmp.
  bool may_match(std::string_view name) const {
    return name.empty() || text.empty() ||
           ((star == 0 || name.front() == text.front()) && (star == text.size() - 1 || name.back() == text.back()));
  }
};

struct ListedName {
  NamePattern name;
  NamePattern type;
  bool is_exception = false;  // the name does not follow the convention in this type
};

auto read_conventions() {
  std::array<std::vector<ListedName>, names_of(Convention{}).size()> listed;
  for (const auto file : {embedded::resource_types_tsv, embedded::attributes_tsv, embedded::identifiers_tsv,
                          embedded::secrets_tsv, embedded::searches_tsv, embedded::settings_tsv}) {
    for (const auto& [number, fields] : read_tsv(file)) {
      const auto convention = parse_enum<Convention>(fields[0]);
      if (!convention || fields.size() < 2 || fields.size() > 3) {
        throw std::logic_error(fmt::format("schema/catalogue/by_hand: cannot read line {}, '{}'", number, fields[0]));
      }
      for (std::string_view types = fields.size() == 3 ? fields[2] : "*"; !types.empty();) {
        const std::string_view written = take_field(types, ' ');
        const bool is_exception = written.starts_with('!');
        const NamePattern type{written.substr(is_exception ? 1 : 0)};
        for (std::string_view names = fields[1]; !names.empty();) {
          listed[static_cast<std::size_t>(*convention)].push_back({{take_field(names, ' ')}, type, is_exception});
        }
      }
    }
  }
  return listed;
}

const std::vector<ListedName>& listed_under(Convention convention) {
  static const auto kListed = read_conventions();
  return kListed[static_cast<std::size_t>(convention)];
}

}  // namespace

bool follows(Convention convention, std::string_view name, std::string_view type) {
  const std::vector<ListedName>& all = listed_under(convention);
  const auto last = std::find_if(all.rbegin(), all.rend(), [&](const ListedName& listed) {
    return listed.name.may_match(name) && listed.name.matches(name) && listed.type.matches(type);
  });
  return last != all.rend() && !last->is_exception;
}

std::vector<std::string_view> names_under(Convention convention, std::string_view type) {
  std::vector<std::string_view> names;
  for (const ListedName& listed : listed_under(convention)) {
    if (!listed.type.matches(type)) continue;
    if (listed.is_exception) {
      std::erase(names, listed.name.text);
    } else {
      names.push_back(listed.name.text);
    }
  }
  return names;
}

}  // namespace tfreach
