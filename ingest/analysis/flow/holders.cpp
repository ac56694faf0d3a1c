#include "ingest/analysis/flow/holders.hpp"

#include <algorithm>
#include <limits>
#include <span>

#include "ingest/analysis/flow/roles.hpp"
#include "ingest/analysis/identity/attribute_names.hpp"
#include "ingest/analysis/identity/ownership.hpp"
#include "ingest/analysis/identity/resource_types.hpp"
#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

// Which of an instance's attributes with one value a reader most likely names, the likeliest first. A namespace's `id`
// repeats its name, and it is the name that is read.
enum class Likelihood { usual, name, argument, identity, own, other };

class HolderJudge {
 public:
  HolderJudge(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
              std::string_view value, const std::vector<Holder>& all)
      : workspace_(workspace), facts_(facts), graph_(graph), value_(value), shape_(shape_of(value)) {
    for (const Holder& holder : all) {
      if (workspace.address(holder.node).kind == NodeKind::resource) {
        first_rank_ = std::min(first_rank_, graph.rank(holder.node));
      } else if (follows(Convention::identity, holder.path) && is_unique(shape_)) {
        is_looked_up_ = true;
      }
    }
  }

  // `holders` are those of one instance.
  void judge(std::span<Holder> holders) const {
    const Address& address = workspace_.instances[holders.front().instance].address;
    if (address.kind != NodeKind::resource) {
      // An id from another state has no origin here but its reader.
      const bool is_origin = is_state_reader(address) && is_unique(shape_);
      for (Holder& holder : holders) {
        holder.standing = is_origin ? Standing::made : Standing::read;
        // Every data source needs an `id`, and many just repeat an argument.
        holder.is_echo = holder.path == "id" && holders.size() > 1 && shape_ == Shape::none;
      }
      return;
    }
    const Ownership ownership(address, workspace_.values[holders.front().instance].known());
    std::vector<Likelihood> likelihoods;
    likelihoods.reserve(holders.size());
    for (Holder& holder : holders) likelihoods.push_back(judge_alone(holder, address, ownership));
    const Likelihood best = *std::min_element(likelihoods.begin(), likelihoods.end());
    const auto any = [&](auto test) { return std::any_of(holders.begin(), holders.end(), test); };
    const bool is_chosen = any([](const Holder& holder) { return holder.is_chosen; });
    const bool is_name = any([](const Holder& holder) { return holder.standing == Standing::name; });
    for (std::size_t index = 0; index < holders.size(); ++index) {
      holders[index].is_echo = likelihoods[index] != best;
      holders[index].is_chosen = is_chosen;
      // The provider has only repeated what it was given.
      if (is_chosen && holders[index].standing == Standing::made)
        holders[index].standing = is_name ? Standing::name : Standing::setting;
    }
  }

 private:
  Likelihood judge_alone(Holder& holder, const Address& address, const Ownership& ownership) const {
    const Chooser chooser = chooser_of(workspace_, facts_, holder.instance, holder.path);
    const std::string name = last_name_of(holder.path);
    const std::string_view root = root_of(holder.path);
    const std::string schema = schema_path(holder.path);
    const Ownership::Position position{root, name, static_cast<int>(enclosing_paths(schema).size()),
                                       holder.path.ends_with(']')};
    const bool is_identity = follows(Convention::identity, holder.path);
    const bool is_own = ownership.role_of(value_, shape_, position) == AttributeRole::own;
    holder.is_chosen = chooser == Chooser::configuration;
    if (holder.is_chosen) {
      // An `arn` that is an argument is that of another object.
      if (is_own && !is_identity && !is_unique(shape_)) holder.standing = Standing::name;
    } else if (is_own || is_made_here(holder, address, chooser, name)) {
      holder.standing = Standing::made;
    }
    if (follows(Convention::usually_read, root, address.type)) return Likelihood::usual;
    if (holder.is_chosen) return holder.standing == Standing::name ? Likelihood::name : Likelihood::argument;
    if (is_identity) return Likelihood::identity;
    return is_own ? Likelihood::own : Likelihood::other;
  }

  // Whether the provider made a value that is no identifier of the object itself, such as a cluster's security group. A
  // provider also fills in copies, such as the `vpc_id` of a load balancer, but then an earlier block has the value.
  bool is_made_here(const Holder& holder, const Address& address, Chooser chooser, std::string_view name) const {
    if (chooser == Chooser::provider && follows(Convention::generator, address.type)) return true;
    if (graph_.rank(holder.node) != first_rank_ || is_looked_up_) return false;
    if (chooser == Chooser::provider) return is_distinctive(value_);
    return shape_ != Shape::none && (name == "id" || !meaning_of(name).reference);
  }

  const Workspace& workspace_;
  const ProviderFacts& facts_;
  const DeclaredGraph& graph_;
  std::string_view value_;
  Shape shape_;
  std::size_t first_rank_ = std::numeric_limits<std::size_t>::max();  // of the managed holders
  bool is_looked_up_ = false;                                         // a data source found the object with this id
};

}  // namespace

void judge_holders(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
                   std::string_view value, Holders& holders) {
  std::vector<Holder>& all = holders.all;
  std::stable_sort(all.begin(), all.end(), [](const Holder& a, const Holder& b) { return a.node < b.node; });
  const HolderJudge judge(workspace, facts, graph, value, all);
  for (auto first = all.begin(); first != all.end();) {
    const auto last =
        std::find_if(first, all.end(), [&](const Holder& holder) { return holder.instance != first->instance; });
    judge.judge({first, last});
    first = last;
  }
  holders.is_shared = std::any_of(
      all.begin(), all.end(), [](const Holder& holder) { return follows(Convention::shared_setting, holder.path); });
  for (Holder& holder : all) {
    // Only an object whose id it is makes a project or an account; others merely report theirs.
    if (holders.is_shared && holder.standing == Standing::made && holder.path != "id")
      holder.standing = Standing::setting;
    if (holder.standing == Standing::made || holder.standing == Standing::name) holders.origins.push_back(holder);
  }
}

bool is_keyword(std::string_view value) {
  const auto consists_of = [&](auto test) { return std::all_of(value.begin(), value.end(), test); };
  return consists_of([](char c) { return is_lower(c) || is_upper(c) || c == '_'; }) ||
         (value.find('_') != std::string_view::npos &&
          consists_of([](char c) { return is_upper(c) || is_digit(c) || c == '_'; }));
}

bool is_distinctive(std::string_view value) {
  constexpr std::size_t kShortestDistinctive = 8;
  return value.size() >= kShortestDistinctive && !is_keyword(value);
}

}  // namespace tfreach::ingest
