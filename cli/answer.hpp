#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "query/table.hpp"

namespace tfreach::cli {

// Rows that are printed as they come.
struct Stream {
  std::vector<std::string> columns;
  std::function<bool(std::vector<query::Cell>&)> next;  // false after the last
};

// What a command found. One writer prints it as text, JSON or CSV.
struct Answer {
  // A list or a nested object is a Cell too: see query/json.hpp.
  using Part = std::variant<query::Cell, query::Table, Stream>;

  Answer& add(std::string name, Part part) {
    parts.emplace_back(std::move(name), std::move(part));
    return *this;
  }

  // The keys of the JSON object, in order.
  std::vector<std::pair<std::string, Part>> parts;

  // By format: "text" in place of plain tables, and each format that the command declares. They run after the command
  // has returned, so they capture by value. Users' text must pass through `printable` or that format's own escaping.
  std::map<std::string, std::function<std::string()>> renderers;

  // The CSV, if not the tables of `parts`. Several of those are joined under a leading `section` column.
  std::optional<query::Table> csv;

  // What the answer could not know, from cli/coverage.hpp: JSON has `context`, other formats print `notes` on stderr.
  std::vector<std::pair<std::string, query::Cell>> context;
  std::vector<std::string> notes;

  bool findings = false;  // exit status 2 under --detailed-exitcode
  bool failed = false;    // exit status 1, after the answer is printed
};

}  // namespace tfreach::cli
