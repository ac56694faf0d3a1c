#include "query/blast/contents.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "query/blast/placed.sql.hpp"
#include "schema/ascii.hpp"
#include "schema/catalogue/by_hand/containers.tsv.hpp"
#include "schema/conventions.hpp"
#include "schema/identifier.hpp"
#include "schema/kept.hpp"
#include "schema/tsv.hpp"

namespace tfreach::query {
namespace {

// A line of containers.tsv.
struct ContainerRule {
  std::vector<std::string> types;
  std::string name;
  std::vector<std::string> member_types;
  std::string member_attribute;
  bool is_path = false;
  bool is_local = false;
  std::optional<Kept> needs;  // for the member's attribute to be stored

  bool is_for(const std::string& type) const {
    return std::ranges::any_of(types,
                               [&](const std::string& one) { return fnmatch(one.c_str(), type.c_str(), 0) == 0; });
  }
};

std::vector<ContainerRule> read_container_rules() {
  const auto list = [](std::string_view text) {
    std::vector<std::string> items;
    while (!text.empty()) items.emplace_back(take_field(text, ' '));
    return items;
  };
  std::vector<ContainerRule> rules;
  for (const auto& [number, fields] : read_tsv(embedded::containers_tsv)) {
    if (fields.size() != 6) throw std::logic_error("containers.tsv: cannot read line " + std::to_string(number));
    rules.push_back({.types = list(fields[0]),
                     .name = std::string(fields[1]),
                     .member_types = list(fields[2]),
                     .member_attribute = std::string(fields[3]),
                     .is_path = fields[4] == "under",
                     .is_local = fields[5] == "local",
                     .needs = parse_enum<Kept>(fields[4])});
  }
  return rules;
}

// A row of placed.sql.
struct Placed {
  std::int64_t id = 0;
  std::string workspace;
  std::string address;
  std::string type;
  std::optional<std::string> cloud_id;
  std::string value;
  TFREACH_COLUMNS(id, workspace, address, type, cloud_id, value)

  std::string key() const { return in_lower_case(canonical_identifier(value, shape_of(value))); }
};

// An object that goes, and may have others in it.
struct Going {
  std::string type;
  Certainty certainty = Certainty::certain;
};
using GoingById = std::map<std::int64_t, Going>;

class ContentSearch {
 public:
  explicit ContentSearch(Session& session) : session_(session) {}

  // Each round looks inside what the last one found.
  Contents run(const std::vector<Effect>& effects) && {
    static const std::vector<ContainerRule> kRules = read_container_rules();
    for (const Effect& effect : effects) {
      if ((!effect.loses_object() && !effect.is_lost) || effect.id == 0) continue;
      next_[effect.id] = {effect.type, effect.certainty()};
      if (!effect.doubt) listed_.insert(effect.id);
    }
    while (!next_.empty()) {
      const GoingById going = std::exchange(next_, {});
      std::map<std::string, std::vector<std::int64_t>> by_type;
      for (const auto& [id, object] : going) by_type[object.type].push_back(id);
      for (const ContainerRule& rule : kRules) {
        std::vector<std::int64_t> containers;
        for (const auto& [type, ids] : by_type) {
          if (rule.is_for(type)) containers.insert(containers.end(), ids.begin(), ids.end());
        }
        if (!containers.empty()) look_inside(rule, containers, going);
      }
    }
    std::ranges::sort(found_.objects, {}, [](const Content& one) {
      return std::tuple_cat(std::tie(one.container_workspace, one.container), std::tuple(!one.stateful),
                            std::tie(one.workspace, one.address));
    });
    for (const std::string& workspace : unknown_) found_.gaps.push_back({Gap::Code::unknown_contents, workspace});
    return std::move(found_);
  }

 private:
  using ByKey = std::multimap<std::string, Placed>;

  std::vector<Placed> placed(Parameters parameters, const std::string& attribute, const std::string& text = "") {
    parameters.insert(parameters.end(), {{"attribute", attribute}, {"text", text}});
    return rows_as<Placed>(session_.look_up(embedded::placed_sql, parameters));
  }

  void look_inside(const ContainerRule& rule, const std::vector<std::int64_t>& ids, const GoingById& going) {
    ByKey containers;
    for (Placed& one : placed({{"instances", json_array(ids)}}, rule.name)) containers.emplace(one.key(), one);
    if (containers.empty()) return;
    namesakes_.clear();
    if (rule.is_local) {
      for (const Placed& one : placed({{"types", json_array(rule.types)}}, rule.name)) {
        if (!going.contains(one.id)) namesakes_.emplace(one.workspace, one.key());
      }
    }
    // Asking for the prefix that all the containers' names share keeps most other objects from being read.
    const std::string& first = containers.begin()->first;
    const std::string common(first.begin(), std::ranges::mismatch(first, containers.rbegin()->first).in1);
    const Parameters members{{"types", json_array(rule.member_types)}, {"needs", rule.needs}};
    for (const Placed& member : placed(members, rule.member_attribute, common)) {
      if (member.value.empty()) {
        unknown_.insert(member.workspace);
      } else if (const Placed* container = container_of(member, rule, containers)) {
        add(member, *container, rule, going.at(container->id).certainty);
      }
    }
  }

  // The innermost container that the member names. Of several with one name, that in the member's workspace wins.
  static const Placed* container_of(const Placed& member, const ContainerRule& rule, const ByKey& containers) {
    const std::string key = member.key();
    for (std::size_t end = rule.is_path ? key.rfind('/') : key.size(); end != std::string::npos && end > 0;
         end = rule.is_path ? key.rfind('/', end - 1) : 0) {
      const auto [first, last] = containers.equal_range(key.substr(0, end));
      const auto own = std::find_if(first, last, [&](auto& one) { return one.second.workspace == member.workspace; });
      if (first != last) return &(own == last ? first : own)->second;
    }
    return nullptr;
  }

  // Two clusters may each have a namespace of one name. If a member's workspace manages the one that stays, the member
  // is taken to lie in that one.
  void add(const Placed& member, const Placed& container, const ContainerRule& rule, Certainty certainty) {
    if (rule.is_local) {
      const bool is_elsewhere = member.workspace != container.workspace;
      const bool has_namesake = namesakes_.contains({member.workspace, container.key()});
      if (is_elsewhere && has_namesake) return;
      if (is_elsewhere || has_namesake) certainty = Certainty::possible;
    }
    if (member.id == container.id || !listed_.insert(member.id).second) return;
    next_[member.id] = {member.type, certainty};
    found_.objects.push_back({member.workspace, member.address, container.workspace, container.address, certainty,
                              follows(Convention::stateful, member.type), member.cloud_id});
  }

  Session& session_;
  Contents found_;
  GoingById next_;
  std::unordered_set<std::int64_t> listed_;
  std::set<std::pair<std::string, std::string>> namesakes_;  // the workspace and name of each container that stays
  std::set<std::string> unknown_;                            // workspaces
};

}  // namespace

Contents contents_of(Session& session, const std::vector<Effect>& effects) {
  return ContentSearch(session).run(effects);
}

}  // namespace tfreach::query
