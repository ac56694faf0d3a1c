#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "schema/time.hpp"

struct XXH3_state_s;

namespace tfreach::ingest {

struct Backend;
class CheckoutFiles;
struct Document;
struct ModuleTree;
struct SavedPlan;

// One digest of everything that a workspace's snapshot is made from, this program included, but for what differs
// between any two runs of `terraform plan`. Inputs with one digest give one snapshot, so the second need no analysis.
class InputDigest {
 public:
  InputDigest();
  InputDigest(const InputDigest& other);
  InputDigest& operator=(const InputDigest&) = delete;

  void add(std::string_view bytes);
  void add(const Document& document);
  void add(const SavedPlan& plan);
  void add(const Backend& backend);
  void add(const ModuleTree& tree);
  void add(const CheckoutFiles& files);  // those that have been read, so it comes after the analysis

  // Says that something played a part which could not be added.
  void spoil() { spoiled_ = true; }

  // The digest in hex, followed by the journal of the data files if any were read. It is empty if it is spoiled. It is
  // also empty without a plan or state, since a digest of only a little text could confirm a guess at a secret.
  std::string text() const;
  static std::string_view journal_in(std::string_view text);

  // Whether the same was added to both, spoiled or not.
  bool has_parts_of(const InputDigest& other) const;

  // The plan's, which the digest leaves out.
  std::optional<Timestamp> timestamp() const { return timestamp_; }

 private:
  std::shared_ptr<XXH3_state_s> state_;
  std::optional<Timestamp> timestamp_;
  std::string journal_;
  bool has_values_ = false;
  bool spoiled_ = false;
};

}  // namespace tfreach::ingest
