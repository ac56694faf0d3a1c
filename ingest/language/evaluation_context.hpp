#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>

#include "ingest/language/data_files.hpp"
#include "ingest/language/dialect.hpp"
#include "ingest/language/hcl/syntax.hpp"
#include "ingest/language/limits.hpp"
#include "ingest/language/trace.hpp"

namespace tfreach::ingest {

class SharedFilter;
class Symbols;
class Value;

// What a comparison of two trees knows of a file that an expression reads.
struct WatchedFile {
  std::uint64_t content = 0;  // a Fingerprint, which stands in where the function's result is not known
  Trace edit;                 // set if the trees differ in it
};

// What all the expressions of a workspace share.
struct EvaluationContext {
  Trace unresolved;  // given to a name whose value was not evaluated, as when its source is missing
  Trace impure;      // given to what no plan knows, such as `timestamp()`
  Dialect dialect;
  std::size_t steps_left = 0;
  std::optional<std::string> workspace;  // `terraform.workspace`, if it is known

  DataFiles* files = nullptr;
  std::set<std::string> unread_files;                       // the paths that a function wanted and did not get
  std::unordered_map<std::string, hcl::ExprPtr> templates;  // by their text, so that each is parsed once
  int template_nesting = 0;
  std::unordered_map<const hcl::Expr*, std::shared_ptr<SharedFilter>> filters;  // by their `for`

  // These two are set only where two trees are compared. Every opaque result then gets a symbol.
  Symbols* symbols = nullptr;
  std::function<WatchedFile(const Value& path)> watch_file;

  // Takes from `steps_left`, and throws TooMuchWork if there are too few.
  void spend(std::size_t steps) {
    if (steps > steps_left) {
      steps_left = 0;
      throw TooMuchWork();
    }
    steps_left -= steps;
  }
};

}  // namespace tfreach::ingest
