#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/answer.hpp"
#include "query/session.hpp"

namespace tfreach::cli {

class Output;

enum class Count { one, optional, any, at_least_one };

struct Positional {
  // SUBJECT (also FROM and TO), WORKSPACE, PATH and FILE are completed as such.
  std::string name;
  std::string help;
  Count count = Count::one;
};

struct Option {
  std::string name;   // `--depth`, or `-j,--jobs`
  std::string value;  // `N`; empty for a flag
  std::string help;
  std::vector<std::string> choices;  // none for any value
};

// One run of a command.
class Invocation {
 public:
  // By the positional's name or the option's long name. An option may be repeated: `text` gives its last value.
  const std::vector<std::string>& texts(const std::string& name) const;
  std::optional<std::string> text(const std::string& name) const;
  bool flag(const std::string& name) const { return !texts(name).empty(); }
  // Throws an Error unless it is a whole number of at least `least`.
  std::optional<std::int64_t> number(const std::string& name, std::int64_t least = 0) const;
  // In bytes. Throws an Error unless it is a size such as 4096, 64K or 2GiB.
  std::optional<std::size_t> size(const std::string& name) const;
  // Throws an Error unless it is a length of time above zero, such as 5, 0.5, 500ms or 2m. A bare number is seconds.
  std::optional<Duration> duration(const std::string& name) const;

  std::string db() const;
  std::string format() const;  // text, json, csv or one that the command declares
  std::optional<Timestamp> at(DayEdge edge = DayEdge::end) const;

  // The store as of --at, opened for reading on first use.
  query::Session& session();

  std::map<std::string, std::vector<std::string>> values;
  std::unique_ptr<query::Session> open_session;
  Output* output = nullptr;  // where the answer will go
};

// cli/commands/NAME.cpp defines `Command NAME_command()`, and the build lists it. Nothing else goes in that folder.
struct Command {
  std::string name;
  std::string summary;                // one line
  std::string details;                // paragraphs for its own help
  std::vector<std::string> examples;  // whole command lines
  std::vector<Positional> positionals;
  std::vector<Option> options;
  std::vector<std::string> formats;  // besides text, json and csv
  bool question = true;              // false refuses --show-sql and --at, unless `options` declares --at itself
  Answer (*run)(Invocation&) = nullptr;
};

// In the order of their names.
const std::vector<Command>& commands();

// The options that every command takes, anywhere on the line.
const std::vector<Option>& global_options();

}  // namespace tfreach::cli
