#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ingest/language/evaluation_context.hpp"
#include "ingest/language/symbol.hpp"
#include "ingest/language/value.hpp"
#include "schema/attribute_path.hpp"
#include "schema/declared_graph.hpp"

namespace tfreach::ingest {

// A part of a dependency's outputs that a value comes from.
struct OutputRead {
  std::size_t dependency = 0;  // as `UnitValues::outputs` was given it
  AttributePath path;
  std::uint8_t looseness = kExact;
  bool is_shape = false;  // only its length and keys are read
};

// The values of one unit that come from outside its files, and what can be told of an expression's result from them.
//
// A leaf of a trace is here an output of a dependency, or the call that made a value unknown. So the trace of
// `"${dependency.vpc.outputs.id}-${get_env("STAGE")}"` tells both which output is passed, and why the text is unknown.
//
// Two kinds of opaque value are remembered, since more is known of them than the evaluator would keep. Outputs that no
// state gave still have parts, each with its own path. And `merge(secrets, {a = 1})` has `a`, whatever `secrets` is.
class UnitValues {
 public:
  // From now on, each opaque value that is made here has a symbol, so that two trees can be compared.
  void name_with(Symbols* symbols) { symbols_ = symbols; }

  // `reason` is for a message: "root.hcl:3 calls get_env".
  Value unknown(const std::string& reason, Type type = Type::unsure());
  // `dependency.NAME.outputs`. `recorded` is null if they are not known, and must outlive this object.
  Value outputs(std::size_t dependency, Json recorded);

  // `merge`, or with `deep` as an `include` merges deeply: maps by their keys, and lists end to end.
  Value merge(std::span<const Value> layers, bool deep, EvaluationContext& context);
  // `whole[key]`, of any value. Nothing if it surely has no such key.
  std::optional<Value> find(const Value& whole, const std::string& key, EvaluationContext& context);
  // The same, only for the opaque values that are remembered.
  std::optional<Value> part_of(const Value& opaque, const Value& key, EvaluationContext& context);
  // What a merge with an opaque result was made of, first to last. Any other value is its one layer.
  std::vector<Value> layers_of(const Value& value) const;

  std::vector<OutputRead> outputs_in(Trace trace) const;
  std::string why_unknown(const Value& value) const;  // empty if only for a dependency's outputs

 private:
  struct Remembered {
    Value value;  // which keeps its identity from being used again
    std::vector<Value> layers;
    bool deep = false;
    std::size_t dependency = 0;  // without layers, it is this part of these outputs
    std::string path;
  };

  Value remember(Trace trace, Remembered what);
  Value named(const Value& result, std::string_view operation, std::span<const Value> operands);
  Value merge_deeply(const Value& under, const Value& over, EvaluationContext& context);

  Symbols* symbols_ = nullptr;
  TraceArena traces_;
  std::deque<ObjectValues> recorded_;
  std::map<const void*, Remembered> remembered_;
};

}  // namespace tfreach::ingest
