#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/enum_names.hpp"

// What providers have been found to do with each argument. schema/catalogue/README.md describes the files.
namespace tfreach {

// What the provider's schema makes of a path. `both` is optional and computed.
enum class SchemaRole { required, optional, both, computed, block };
constexpr auto names_of(SchemaRole) { return name_list("required", "optional", "both", "computed", "block"); }

// What the provider plans when an argument changes. `may_` is for what it does with some values only.
enum class Response { replace, may_replace, update, may_update, none };
constexpr auto names_of(Response) { return name_list("replace", "may_replace", "update", "may_update", "none"); }

// What a create, and so a replacement, leaves in an attribute that is not configured.
enum class WhenUnset { unknown, null, default_value };
constexpr auto names_of(WhenUnset) { return name_list("unknown", "null", "default"); }

// What ingested plans have done on changing an argument.
enum class Observed { replace, update, both };
constexpr auto names_of(Observed) { return name_list("replace", "update", "both"); }

// An attribute that changes because an argument does. Most turn unknown when the argument is updated in place, as a
// launch template's `latest_version` does. A *derived* one is worked out from the argument while a create is planned:
// a replacement keeps a service account's `email`, unless it comes of a new `account_id`.
struct SideEffect {
  std::string_view attribute;
  bool always = true;
  bool derived = false;
  std::string_view only_with;  // a Switch: it happens whenever that is on, and never otherwise

  bool operator==(const SideEffect&) const = default;
};

// What is known of one path of a resource type, and of all within it that has no fact of its own.
struct Fact {
  std::string_view path;  // as schema_path() gives it
  std::optional<SchemaRole> role;
  std::optional<Response> on_unknown;  // to a value that is known only after apply
  std::optional<Response> on_change;   // to a new known value
  std::optional<WhenUnset> when_unset;
  std::vector<SideEffect> side_effects;
};

// The file of one version of one provider. Several threads may ask it at once.
class Catalogue {
 public:
  // Refers to `text`, and so do its facts. `name` is for errors.
  Catalogue(std::string_view text, std::string name);

  std::string_view provider() const { return provider_; }
  std::string_view version() const { return version_; }
  std::size_t types_in_schema() const { return types_in_schema_; }
  std::vector<std::string_view> types() const;

  bool has(std::string_view type) const { return lines_.contains(type); }
  // In the order of their paths. An ingest asks about few types, so a type's line is read and checked only here.
  const std::vector<Fact>& facts(std::string_view type) const;

 private:
  struct Line {
    Line(std::string_view text, int position) : entries(text), number(position) {}

    std::string_view entries;
    int number;
    mutable std::mutex reading;
    mutable std::optional<std::vector<Fact>> facts;
  };

  [[noreturn]] void fail(int line, std::string_view problem) const;

  std::string name_;
  std::string_view provider_;
  std::string_view version_;
  std::size_t types_in_schema_ = 0;
  std::map<std::string_view, Line> lines_;
};

}  // namespace tfreach
