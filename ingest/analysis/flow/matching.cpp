#include "ingest/analysis/flow/matching.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "ingest/analysis/flow/configured.hpp"
#include "ingest/analysis/flow/faint_matches.hpp"
#include "ingest/analysis/identity/attribute_names.hpp"
#include "ingest/analysis/identity/resource_types.hpp"

namespace tfreach::ingest {
namespace {

bool names_attribute(const ValueMatch& match) {
  return match.candidate != nullptr && !match.candidate->attribute.empty() && !match.is_cut;
}

// Whether a longer match explains a shorter one inside it: where an id lies inside an ARN, it is the ARN that was read.
// But an attribute that a reference names stays. The exception is a reference that may be meant for another argument,
// where the longer value is a candidate's too.
bool shadows(const ValueMatch& outer, const ValueMatch& inner) {
  if (outer.is_weak || outer.begin > inner.begin || outer.end < inner.end) return false;
  if (names_attribute(inner) && (inner.candidate->route != Route::selected || outer.candidate == nullptr)) return false;
  return outer.end - outer.begin > inner.end - inner.begin;
}

void drop_shadowed(std::vector<ValueMatch>& found) {
  std::stable_sort(found.begin(), found.end(), [](const ValueMatch& a, const ValueMatch& b) {
    return std::tuple(a.begin, b.end) < std::tuple(b.begin, a.end);
  });
  std::vector<ValueMatch> kept;
  std::size_t enclosing = 0;  // the first kept match that may still enclose one to come
  for (const ValueMatch& match : found) {
    while (enclosing < kept.size() && kept[enclosing].end <= match.begin) ++enclosing;
    const auto first = kept.begin() + static_cast<std::ptrdiff_t>(enclosing);
    if (std::none_of(first, kept.end(), [&](const ValueMatch& outer) { return shadows(outer, match); }))
      kept.push_back(match);
  }
  found = std::move(kept);
}

// The part of a list, sorted by node, that is about this one.
template <typename Item>
std::span<const Item> of_node(const std::vector<Item>& items, NodeId node) {
  const auto first =
      std::partition_point(items.begin(), items.end(), [&](const Item& item) { return item.node < node; });
  return {first, std::partition_point(first, items.end(), [&](const Item& item) { return item.node == node; })};
}

// The nodes of the shorter of two such lists, each once. Either may have thousands.
std::vector<NodeId> nodes_of_shorter(const std::vector<Holder>& holders, const std::vector<Candidate>& candidates) {
  const auto nodes_of = [](const auto& items) {
    std::vector<NodeId> nodes;
    for (std::size_t at = 0; at < items.size(); at += of_node(items, items[at].node).size())
      nodes.push_back(items[at].node);
    return nodes;
  };
  return holders.size() < candidates.size() ? nodes_of(holders) : nodes_of(candidates);
}

}  // namespace

// One value that stands in one string of the consumer, and the choice among those who hold it.
class Matcher::Occurrence {
 public:
  Occurrence(Matcher& matcher, const Search& search, const Leaf& leaf, const ValueIndex::Match& place)
      : workspace_(matcher.workspace_),
        reach_(matcher.reach_),
        search_(search),
        leaf_(leaf),
        place_(place),
        holders_(*place.holders),
        value_(leaf.text.substr(place.begin, place.end - place.begin)) {}

  std::vector<ValueMatch> matches() && {
    add_candidates();
    if (!search_.candidates.search_from.empty() && !is_accounted_for()) add_those_behind();
    drop_copies();
    drop_object_behind_look_up();
    keep_own_key();
    return std::move(found_);
  }

 private:
  enum class Weight { none, weak, strong };

  void add_candidates() {
    for (const NodeId node : nodes_of_shorter(holders_.all, search_.candidates.all)) {
      const auto group = of_node(holders_.all, node);
      if (group.size() > ValueIndex::kCommon) continue;
      for (const Candidate& candidate : of_node(search_.candidates.all, node)) {
        for (const Holder& holder : group) {
          if (!is_within(holder.path, candidate.attribute) || !candidate.admits(address_of(holder))) continue;
          const Weight weight = candidate.attribute.empty() ? weigh_candidate(holder) : Weight::strong;
          if (weight != Weight::none) add(holder, &candidate).is_weak = weight == Weight::weak;
        }
      }
    }
    if (found_.empty() && search_.is_listed) add_cut_name();
  }

  // The consumer depends on the holder, but nothing says on which of its attributes.
  Weight weigh_candidate(const Holder& holder) const {
    if (is_passed_over(holder)) return Weight::none;
    if (holder.standing == Standing::made) return Weight::strong;
    // An object that was looked up has a region like any other, and is seldom read for it. A data source that describes
    // the caller, such as `aws_region`, is.
    if (holder.standing == Standing::read && follows(Convention::shared_setting, holder.path) &&
        !finds_no_object(address_of(holder)) && !(search_.is_listed && is_whole()))
      return Weight::none;
    if (holder.standing == Standing::read)
      return search_.is_listed || is_result(holder) ? Weight::strong : Weight::none;
    if (holder.standing == Standing::name && (search_.is_listed || refers_by_name())) return Weight::strong;
    if (holders_.is_shared && !search_.is_listed) return Weight::none;
    // Two objects have the same setting by chance, and a keyword that the provider reports is not worth reading.
    if (is_keyword(value_) && (!holder.is_chosen || last_name_of(holder.path) == last_name_of(leaf_.path)))
      return search_.is_listed && holder.is_chosen ? Weight::strong : Weight::none;
    if (search_.is_listed) return holders_.is_shared && !holder.is_chosen ? Weight::none : Weight::strong;
    if (holder.standing == Standing::name && (holder.path == "id" || (is_whole() && is_label()))) return Weight::none;
    return holder.is_chosen || is_whole() || is_distinctive(value_) ? Weight::weak : Weight::none;
  }

  // The argument refers to one object only, and only by an attribute that it does not hold. If it holds the object's
  // name instead, and that attribute has the name in it, then the name was cut out of it.
  void add_cut_name() {
    if (place_.in_longer_name || holders_.origins.size() > ValueIndex::kCommon) return;
    const Candidate* only = nullptr;
    for (const Candidate& candidate : search_.candidates.all) {
      if (candidate.route == Route::direct || workspace_.address(candidate.node).kind != NodeKind::resource) continue;
      if (candidate.attribute.empty() || (only != nullptr && only->node != candidate.node)) return;
      only = &candidate;
    }
    if (only == nullptr) return;
    for (const Holder& holder : of_node(holders_.origins, only->node)) {
      const std::string_view whole = attribute_value(workspace_.values[holder.instance], only->attribute).text();
      if (!holder.is_echo && only->admits(address_of(holder)) && whole.find(value_) != std::string_view::npos)
        add(holder, only).is_cut = true;
    }
  }

  // A candidate made the value, or is a data source that found the object that did.
  bool is_accounted_for() const {
    return std::any_of(found_.begin(), found_.end(), [](const ValueMatch& match) {
      const Holder& holder = *match.holder;
      return holder.standing == Standing::made ||
             (holder.standing == Standing::read && follows(Convention::identity, holder.path));
    });
  }

  // The graph is reduced: it hides a direct dependency wherever a longer way leads to the same block. So the value's
  // origin may be anywhere behind the candidates. Failing that, a rare value may come from whatever holds it.
  void add_those_behind() {
    if (holders_.origins.size() <= ValueIndex::kCommon) {
      for (const Holder& holder : holders_.origins) {
        if ((holder.standing == Standing::made || refers_by_name()) && is_behind(holder)) add(holder, nullptr);
      }
    }
    if (!found_.empty() || !is_distinctive(value_) || holders_.all.size() > ValueIndex::kCommon) return;
    for (const Holder& holder : holders_.all) {
      const bool may_give = holder.standing == Standing::read
                                ? is_far_result(holder)
                                : holder.standing == Standing::setting && search_.is_listed && !holders_.is_shared;
      if (may_give && is_behind(holder)) add(holder, nullptr);
    }
  }

  bool is_behind(const Holder& holder) const {
    const auto is_found = [&](const ValueMatch& match) { return match.holder->instance == holder.instance; };
    return !is_passed_over(holder) && std::none_of(found_.begin(), found_.end(), is_found) &&
           Candidate{.module = search_.address.module}.admits(address_of(holder)) &&
           reach_.reaches(search_.consumer, search_.candidates.search_from, holder.node);
  }

  // Beside the value's origin, a data source that was only given the value has not handed it on.
  void drop_copies() {
    const auto is_origin = [](const ValueMatch& match) { return match.holder->standing == Standing::made; };
    if (std::none_of(found_.begin(), found_.end(), is_origin)) return;
    std::erase_if(found_, [&](const ValueMatch& match) {
      return match.holder->standing == Standing::read && !names_attribute(match) && is_nested_in_data(*match.holder);
    });
  }

  // A state lists both a data source and the object that it found. A module that looks an object up does so to read it
  // there.
  void drop_object_behind_look_up() {
    const auto is_look_up = [&](const ValueMatch& match) {
      return match.holder->standing == Standing::read && follows(Convention::identity, match.holder->path) &&
             address_of(*match.holder).module == search_.address.module;
    };
    if (search_.is_listed || search_.address.kind != NodeKind::resource ||
        std::none_of(found_.begin(), found_.end(), is_look_up))
      return;
    std::erase_if(found_, [&](const ValueMatch& match) {
      return match.holder->standing == Standing::made && !names_attribute(match) &&
             address_of(*match.holder).module != search_.address.module;
    });
  }

  // Of the instances of one block that have the same value, the one with the consumer's own key is likely meant. Where
  // a reference shows that the block is read, any of them may be, and all stay.
  void keep_own_key() {
    if (search_.is_listed || !has_key(search_.address.key) || found_.size() < 2) return;
    const auto has_own_key = [&](const ValueMatch& match) {
      return address_of(*match.holder).key == search_.address.key;
    };
    std::set<NodeId> paired;
    for (const ValueMatch& match : found_) {
      if (has_own_key(match)) paired.insert(match.holder->node);
    }
    std::erase_if(found_, [&](const ValueMatch& match) {
      const bool is_written = match.candidate != nullptr && has_key(match.candidate->key);
      return paired.contains(match.holder->node) && !has_own_key(match) && !is_written;
    });
  }

  // An `id` that repeats a name is still what an argument called `..._id` takes.
  bool is_passed_over(const Holder& holder) const {
    return holder.is_echo &&
           !(holder.path == "id" && holder.standing == Standing::name && meaning_of(last_name_of(leaf_.path)).id);
  }

  // Whether a data source's attribute is plausibly what the consumer took.
  bool is_result(const Holder& holder) const {
    // Each object has its region and project from its provider.
    if (follows(Convention::shared_setting, leaf_.path)) return false;
    // A plain value under the same name was more likely given to both, as an add-on and the search for its version are
    // given one `addon_name`.
    if (last_name_of(holder.path) == last_name_of(leaf_.path) && shape_of(value_) == Shape::none &&
        !finds_no_object(address_of(holder)) && !follows(Convention::data_result, root_of(holder.path)))
      return false;
    if (search_.address.kind != NodeKind::data) return is_whole() || is_distinctive(value_);
    // A state does not say which of two data sources comes first, and two of a kind are alike without reading each
    // other.
    if (follows(Convention::data_result, root_of(holder.path))) return is_whole() || is_distinctive(value_);
    return is_distinctive(value_) && !is_nested_in_data(holder) && address_of(holder).type != search_.address.type &&
           root_of(holder.path) != root_of(leaf_.path);
  }

  // The same for a data source behind the candidates, which needs more evidence. A plain value inside a longer text,
  // such as the date that every policy has for its version, is too little.
  bool is_far_result(const Holder& holder) const {
    if (!is_result(holder) || is_nested_in_data(holder)) return false;
    if (holders_.is_shared) return finds_no_object(address_of(holder));
    return search_.is_listed || is_whole() || shape_of(value_) != Shape::none ||
           follows(Convention::data_result, root_of(holder.path));
  }

  // The blocks of a data source mostly hold its arguments.
  static bool is_nested_in_data(const Holder& holder) {
    const std::string_view root = root_of(holder.path);
    return schema_path(holder.path) != root && !follows(Convention::data_result, root);
  }

  // Objects of one stack are often given one name, or names with one stem. That is no reference to any of them.
  bool refers_by_name() const { return !place_.in_longer_name && !is_label(); }

  // Whether the string names or describes the consumer itself. A data source's `name` says what it is to find.
  bool is_label() const {
    if (search_.address.kind != NodeKind::resource) return false;
    const std::string schema = schema_path(leaf_.path);
    const auto outers = enclosing_paths(schema);
    return (follows(Convention::own, schema, search_.address.type) && !meaning_of(last_name_of(schema)).id) ||
           std::any_of(outers.begin(), outers.end(),
                       [](std::string_view outer) { return follows(Convention::tags, last_name_of(outer)); });
  }

  bool is_whole() const { return value_.size() == leaf_.text.size(); }
  const Address& address_of(const Holder& holder) const { return workspace_.instances[holder.instance].address; }
  ValueMatch& add(const Holder& holder, const Candidate* candidate) {
    return found_.emplace_back(ValueMatch{&leaf_, &holder, candidate, place_.begin, place_.end});
  }

  const Workspace& workspace_;
  Reach& reach_;
  const Search& search_;
  const Leaf& leaf_;
  const ValueIndex::Match& place_;
  const Holders& holders_;
  std::string_view value_;
  std::vector<ValueMatch> found_;
};

// A random value is often joined to a name with no separator, where the name allows none: `stlogs4f9a2c`.
void Matcher::match_glued(const Search& search, const Leaf& leaf, std::vector<ValueMatch>& found) {
  constexpr std::size_t kShortestGlued = 4;
  constexpr std::size_t kLongestName = 128;
  constexpr std::size_t kMaxDrawn = 128;  // every string is searched for each
  const auto& drawn = index_.drawn_values();
  if (drawn.empty() || drawn.size() > kMaxDrawn || leaf.text.size() > kLongestName) return;
  const auto is_explained = [&](const ValueMatch& match) {
    return !match.is_weak && match.end - match.begin == leaf.text.size();
  };
  if (std::any_of(found.begin(), found.end(), is_explained)) return;
  const std::string name = folded(leaf.text);
  for (const auto& [text, holders] : drawn) {
    const std::string value = folded(text);
    if (value.size() < kShortestGlued || name.find(value) == std::string::npos) continue;
    // Where it stands as a word, it has been weighed already.
    const auto words = index_.find_in(leaf.text);
    const Holders* const same = holders;
    if (std::any_of(words.begin(), words.end(), [&](const ValueIndex::Match& word) { return word.holders == same; }))
      continue;
    for (const Holder& holder : holders->origins) {
      if (!holder.is_echo &&
          Candidate{.module = search.address.module}.admits(workspace_.instances[holder.instance].address) &&
          reach_.reaches(search.consumer, search.candidates.search_from, holder.node))
        found.push_back({&leaf, &holder});
    }
  }
}

std::vector<ValueMatch> Matcher::match(const Search& search, const std::vector<Leaf>& leaves) {
  std::vector<ValueMatch> all;
  for (const Leaf& leaf : leaves) {
    std::vector<ValueMatch> found;
    for (const ValueIndex::Match& place : index_.find_in(leaf.text, search.consumer)) {
      const std::vector<ValueMatch> matches = Occurrence(*this, search, leaf, place).matches();
      found.insert(found.end(), matches.begin(), matches.end());
    }
    drop_shadowed(found);
    if (!search.candidates.search_from.empty()) match_glued(search, leaf, found);
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

}  // namespace tfreach::ingest
