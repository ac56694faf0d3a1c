#pragma once

#include "ingest/analysis/flow/trace_flows.hpp"

namespace tfreach::ingest {

// One workspace's half of each link.
struct LinkKeys {
  std::string backend;  // where its own state lives, without credentials; empty when unknown
  std::vector<ProducerKey> producer_keys;
  std::vector<ConsumerKey> consumer_keys;
  std::vector<std::pair<InstanceId, std::string>> states_read;  // each remote-state reader, with its state's location
  std::vector<UnreadReader> unread_readers;
  std::vector<SearchTerm> search_terms;
  std::vector<Warning> warnings;
};

LinkKeys find_link_keys(const Workspace& workspace, const Secrets& secrets, const StoredValues& stored,
                        const ValueFlow& flow);

// Adds the readers of remote state that have no instance, to what find_link_keys gave.
void link_unread_states(const Workspace& workspace, const DeclaredGraph& graph, LinkKeys& keys);

}  // namespace tfreach::ingest
