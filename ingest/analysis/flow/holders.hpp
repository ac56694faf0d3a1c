#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "schema/provider_facts.hpp"

// Many attributes hold one and the same value, and few of them are where it comes from. Take `vpc-1a2b3c4d`:
//
//   aws_vpc.main        id      made     the provider made it for this object, so whoever has it got it from here
//   aws_subnet.a        vpc_id  setting  a copy, which says little about who reads the subnet
//   data.aws_vpc.found  id      read     a data source's
//
// So finding a value in an argument is evidence of a flow only as far as the holder's standing goes.
namespace tfreach::ingest {

enum class Standing {
  made,     // an id, an address or a key that the provider made for this object
  name,     // the object's name, as the configuration chose it; another object may be given the same
  read,     // anything that a data source holds
  setting,  // anything else
};

// An attribute that holds some value.
struct Holder {
  NodeId node;
  InstanceId instance;
  std::string path;
  Standing standing = Standing::setting;
  bool is_chosen = false;  // the instance's configuration chose the value, here or in another attribute
  bool is_echo = false;    // the instance has the value in an attribute that is more likely to be read
};

// All that hold one value.
struct Holders {
  std::vector<Holder> all;      // by node, then instance
  std::vector<Holder> origins;  // those that made it or are named by it
  bool is_shared = false;       // it is a project, a region or an account, which objects have without reading it
};

// Sorts `holders.all`, and works out all the rest.
void judge_holders(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
                   std::string_view value, Holders& holders);

// Whether it is a word such as `enabled` or `IPV4_ONLY`: one of a few choices, which two objects often share.
bool is_keyword(std::string_view value);

// Whether two attributes are unlikely to have the value by chance.
bool is_distinctive(std::string_view value);

}  // namespace tfreach::ingest
