#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "ingest/language/value.hpp"
#include "schema/instance.hpp"

namespace tfreach::ingest {

// What the store keeps of one object's values, by path. A path with nothing here may be null, or may not be kept.
class KeptValues {
 public:
  explicit KeptValues(const Instance& stored) : unread_(&stored) {}

  std::optional<Value> scalar(const std::string& path) const;
  std::optional<std::size_t> length(const std::string& path) const;  // of a list
  std::optional<Value> whole(const std::string& path) const;         // a scalar, or a list of which all are kept
  bool is_null(const std::string& path) const;
  // Whether it surely has no such tag, of its own or by default.
  bool lacks_tag(std::string_view key) const;

 private:
  void read() const;  // on first use, as most objects are never asked about
  void add_settings(const std::string& path, const Value& value) const;

  mutable const Instance* unread_;
  mutable std::map<std::string, Value> scalars_;
  mutable std::map<std::string, std::size_t> lengths_;
  mutable std::set<std::string> nulls_;
  mutable Value tags_;  // null where they are not known
};

}  // namespace tfreach::ingest
