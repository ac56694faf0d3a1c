#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ingest/analysis/flow/holders.hpp"
#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/analysis/identity/text_index.hpp"
#include "schema/provider_facts.hpp"

namespace tfreach::ingest {

// A string somewhere in an instance's values.
struct Leaf {
  std::string path;
  std::string_view text;
};

// Adds the strings of a value that are long enough to tell anything. `path` is that of the value itself.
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

  // Bytes [begin, end) of the searched text.
  struct Match {
    std::size_t begin = 0;
    std::size_t end = 0;
    const Holders* holders = nullptr;
    bool in_longer_name = false;  // `logs` in `logs-old`
  };

  ValueIndex(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph)
      : workspace_(workspace), facts_(facts), graph_(graph) {}

  // The values that stand in the text as whole words. Documents also match when only their order and spacing differ.
  // What only the block `except` holds is left out.
  std::vector<Match> find_in(std::string_view text, std::optional<NodeId> except = std::nullopt);

  // The values that generators drew, each with its holders.
  const std::vector<std::pair<std::string_view, const Holders*>>& drawn_values();

 private:
  struct Entry {
    Holders holders;
    std::size_t fingerprint = 0;  // of a document
    bool is_judged = false;       // most values are never found, so they are judged only when they are
  };

  void build();  // on the first search, which a workspace with source seldom needs
  const Holders* judged(std::string_view value);

  const Workspace& workspace_;
  const ProviderFacts& facts_;
  const DeclaredGraph& graph_;
  bool is_built_ = false;
  std::unordered_map<std::string_view, Entry> entries_;
  TextIndex texts_;
  std::unordered_map<std::size_t, std::vector<std::string_view>> documents_;
  std::vector<std::pair<std::string_view, const Holders*>> drawn_;
};

}  // namespace tfreach::ingest
