#include "ingest/analysis/flow/unseen_locals.hpp"

#include <algorithm>
#include <iterator>
#include <string>

#include "ingest/analysis/identity/words.hpp"

namespace tfreach::ingest {

std::vector<NodeId> UnseenLocals::guess_sources(NodeId local, NodeId consumer) {
  const auto [suspects, is_new] = suspects_.try_emplace(local);
  if (is_new) suspects->second = suspects_of(local);
  std::vector<NodeId> sources;
  std::copy_if(suspects->second.begin(), suspects->second.end(), std::back_inserter(sources),
               [&](NodeId suspect) { return reach_.allows(consumer, suspect); });
  return sources;
}

// Those that the local is named after: `vpc_id` after `aws_vpc.main` or `terraform_data.vpc`. Failing that, all.
std::vector<NodeId> UnseenLocals::suspects_of(NodeId local) const {
  constexpr std::size_t kMaxSuspects = 8;  // among more, nearly every guess would be wrong
  const std::string words = ' ' + words_of(workspace_.address(local).name);
  std::vector<NodeId> created;
  std::vector<NodeId> namesakes;
  for (NodeId node{}; node < workspace_.blocks.size(); ++node) {
    const Address& address = workspace_.address(node);
    const auto instances = workspace_.instances_of(node);
    const auto is_created = [&](InstanceId instance) {
      return workspace_.values[instance].after_unknown["id"].is_true();
    };
    if (address.kind != NodeKind::resource || address.module != workspace_.address(local).module ||
        std::none_of(instances.begin(), instances.end(), is_created))
      continue;
    created.push_back(node);
    if (is_listed(words, last_word(words_of(address.type))) || is_listed(words, last_word(words_of(address.name))))
      namesakes.push_back(node);
  }
  const std::vector<NodeId>& suspects = namesakes.empty() ? created : namesakes;
  return suspects.size() <= kMaxSuspects ? suspects : std::vector<NodeId>();
}

}  // namespace tfreach::ingest
