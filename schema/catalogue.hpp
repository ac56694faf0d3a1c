#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// What providers have been found to do with each argument. docs/catalogue.md describes the files and the letters.
namespace tfreach {

// An attribute that turns unknown when an argument is updated.
struct SideEffect {
  std::string_view attribute;
  bool certain = true;
};

struct Fact {
  std::string_view path;  // without indexes and keys
  char role = '?';
  char on_unknown = '?';
  char on_change = '?';
  char when_unset = '?';
  std::vector<SideEffect> side_effects;
};

// One provider's file. It refers to the text that it was made from.
class Catalogue {
 public:
  // `name` is for errors. Only the outline is checked here, since an ingest asks about few of the types.
  Catalogue(std::string_view text, std::string name);

  std::string_view provider() const { return provider_; }
  std::string_view version() const { return version_; }
  std::size_t types_in_schema() const { return types_in_schema_; }
  std::vector<std::string_view> types() const;

  bool has(std::string_view type) const { return lines_.contains(type); }
  std::vector<Fact> facts(std::string_view type) const;

 private:
  struct Line {
    std::string_view entries;
    int number = 0;
  };

  [[noreturn]] void fail(int line, std::string_view problem) const;

  std::string name_;
  std::string_view provider_;
  std::string_view version_;
  std::size_t types_in_schema_ = 0;
  std::map<std::string_view, Line> lines_;
};

// Those that are built into the program.
const std::vector<Catalogue>& builtin_catalogues();
const Catalogue* builtin_catalogue_of(std::string_view type);

}  // namespace tfreach
