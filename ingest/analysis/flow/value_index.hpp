#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/analysis/identity/text_index.hpp"
#include "ingest/analysis/values/attributes.hpp"

namespace tfreach::ingest {

// A string somewhere in an instance's values.
struct Leaf {
  std::string path;
  std::string_view text;
};

void collect_strings(Json value, const std::string& path, std::vector<Leaf>& leaves);

// The small whole numbers in a value, alone or at the end of a string such as `family:3`. Versions and revisions look
// so.
void collect_counters(Json value, const std::string& path, std::vector<Leaf>& leaves);

// Whether the text is a JSON document, such as a policy.
bool is_document(std::string_view text);

// The text that a string encodes, as a start-up script does. Nothing unless it is base64 of readable text.
std::optional<std::string> base64_text(std::string_view encoded);

// The strings that a workspace's instances hold, for finding them again inside other strings.
class ValueIndex {
 public:
  // A value that more attributes than this hold tells no instance from another.
  static constexpr std::size_t kCommon = 32;

  struct Holder {
    NodeId node;
    InstanceId instance;
    std::string path;
    bool owns = false;  // it is that instance's own id or ARN
  };

  struct Holders {
    std::vector<Holder> all;  // by node, then instance
    std::vector<Holder> owners;
  };

  // Bytes [begin, end) of the searched text.
  struct Match {
    std::size_t begin = 0;
    std::size_t end = 0;
    const Holders* holders = nullptr;
  };

  ValueIndex(const Workspace& workspace, const DeclaredGraph& graph, const StoredValues& stored)
      : workspace_(workspace), graph_(graph), stored_(stored) {}

  // The values that stand in the text as whole words. Documents also match when only their order and spacing differ.
  std::vector<Match> find_in(std::string_view text);

 private:
  void build();  // on the first search, which a workspace with source seldom needs

  const Workspace& workspace_;
  const DeclaredGraph& graph_;
  const StoredValues& stored_;
  bool is_built_ = false;
  std::unordered_map<std::string_view, Holders> holders_;
  TextIndex texts_;
  std::unordered_map<std::size_t, std::vector<std::string_view>> documents_;
};

}  // namespace tfreach::ingest
