#pragma once

#include "ingest/analysis/flow/trace_flows.hpp"

namespace tfreach::ingest {

// One workspace's half of each link.
struct LinkKeys {
  std::string backend;  // where its own state lives, without credentials; empty when unknown
  std::vector<ProducerKey> producer_keys;
  std::vector<ConsumerKey> consumer_keys;
  std::vector<std::pair<InstanceId, std::string>> states_read;  // each remote-state reader, with its state's location
  std::vector<Warning> warnings;
};

LinkKeys find_link_keys(const Workspace& workspace, const Secrets& secrets, const StoredValues& stored,
                        const ValueFlow& flow);

}  // namespace tfreach::ingest
