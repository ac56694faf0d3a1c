#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ingest/language/value.hpp"

// A *symbol* is the name of an opaque value. It lets two evaluations be compared without knowing what they came to.
//
// Say that `var.password` comes from the environment. It gets a symbol, and whatever is computed from it gets one that
// is made from the operation and its operands. Names of locals and the layout of the source play no part:
//
//   old tree                        new tree                       the two are
//   upper(var.password)             upper(local.password)          the same
//   "a:${var.password}"             "b:${var.password}"            different, whatever the password is
//   upper(var.password)             lower(var.password)            perhaps different
namespace tfreach::ingest {

// A hash of a value or an operation. Equal values have the same one, even if one is a list and the other a tuple. A
// value with an opaque part that has no symbol has the fingerprint 0, which says nothing.
using Fingerprint = std::uint64_t;

Fingerprint fingerprint_of(std::string_view text);
Fingerprint combined(Fingerprint a, Fingerprint b);

class Symbols;

struct Symbol {
  enum class Form : std::uint8_t {
    plain,
    text,       // a template, whose `operands` are its known and opaque pieces
    injective,  // the result of an `operation` that differs whenever one of its `operands` does
  };

  Fingerprint fingerprint = 0;
  Form form = Form::plain;
  Fingerprint operation = 0;
  std::vector<Value> operands;
  bool is_fresh = false;  // it differs from all that there was before, as the id of a new object does
  bool exists = false;    // reading it cannot fail, though it may be null
  std::function<Value(const Value& key)> part;  // for an object of which some parts are known
  Symbols* owner = nullptr;
};

// Makes symbols and keeps them alive.
class Symbols {
 public:
  // `inside` is the trace of its parts, which leaves the value itself known.
  Value make(Symbol symbol, Type type = Type::unsure(), Refinement known = {}, Trace inside = {});

  // The result of an operation, with a symbol for each opaque part that has none.
  Value named(const Value& result, Fingerprint operation, std::span<const Value> operands = {});
  Value named_injective(const Value& result, Fingerprint operation, std::span<const Value> operands);
  Value named_text(const Value& result, std::span<const Value> pieces);

  // `whole[key]`, of which `part` is what the types and traces tell.
  Value part_of(const Value& whole, const Value& key, const Value& part);

  Fingerprint fingerprint(const Value& value) { return summary_of(value).fingerprint; }
  bool is_fresh(const Value& value) { return summary_of(value).is_fresh; }  // in any part

 private:
  struct Summary {
    Fingerprint fingerprint = 0;
    bool is_fresh = false;
  };

  Summary summary_of(const Value& value);
  Summary summary_of(Fingerprint operation, std::span<const Value> operands);
  Value with_symbol(const Value& opaque, Symbol symbol);
  Value with_named_parts(const Value& value, Fingerprint name);

  std::deque<Symbol> symbols_;
  std::unordered_map<const void*, std::pair<Value, Summary>> large_;  // by identity, which the value keeps valid
};

enum class Difference : std::uint8_t { none, possible, certain };

// Whether two values differ. Set `converts` if a schema will convert both to one type: `80` is then the same as `"80"`,
// and a null member the same as a missing one.
Difference difference(Symbols& symbols, const Value& before, const Value& after, bool converts);

}  // namespace tfreach::ingest
