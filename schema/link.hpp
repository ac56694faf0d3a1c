#pragma once

#include <string>

#include "schema/enum_names.hpp"
#include "schema/flow.hpp"

namespace tfreach {

enum class LinkKind { remote_state, lookup, pasted };
constexpr auto names_of(LinkKind) { return name_list("remote_state", "lookup", "pasted"); }

// What other workspaces can refer to, under a key that a ConsumerKey of theirs matches.
struct ProducerKey {
  std::string key;
  FlowEnd producer;  // an instance, or a root output's node
  std::string attribute;
  SetBy set_by = SetBy::unsure;
};

// What this workspace takes from elsewhere.
struct ConsumerKey {
  std::string key;
  InstanceId consumer;
  std::string argument;
  std::string kind;  // remote_state, lookup or pasted
  std::string evidence;
  int rank = 0;  // of several wants for one argument, the lowest that finds an offer is the link
};

}  // namespace tfreach
