#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "ingest/analysis/secrets/secret_values.hpp"
#include "schema/masked_instance.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::ingest {

// Gives each secret key a label, such as `***1` or `app-***2`, so that two that are masked stay two.
//
// A label must last, or `diff` would report replacements whenever a key is added before others. It cannot be derived
// from the key, since that would be a digest. So it is handed on from the last snapshot:
//
//   1. A key takes the label of the instance that had one of its object's identifiers.
//   2. The keys of a block that are left, such as that of a replaced object, take the labels that are left, in order.
//   3. Any other takes a number that the last snapshot did not use.
class MaskedKeys {
 public:
  MaskedKeys(const Snapshot& snapshot, const SecretValues& secrets, std::span<const MaskedInstance> earlier);

  // Replaces the key by its label, if it is secret.
  void mask(std::string& key);

 private:
  bool is_secret(const std::string& key) const;
  void inherit(const Snapshot& snapshot, std::span<const MaskedInstance> earlier);

  const SecretValues& secrets_;
  std::unordered_map<std::string, std::string> labels_;  // by key
  std::unordered_set<std::string> taken_;
  std::size_t last_number_ = 0;
};

}  // namespace tfreach::ingest
