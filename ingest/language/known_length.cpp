#include "ingest/language/known_length.hpp"

#include <utility>
#include <vector>

namespace tfreach::ingest {

Value with_length_known(const Value& value, const Dialect& dialect) {
  if (!value.is_collection() || value.is_tuple() || value.is_object()) return value;
  const std::size_t most = value.is(Value::Kind::list) ? kMaxValueSize : value.is(Value::Kind::set) ? 1 : 0;
  if (value.length() > most) return value;
  std::vector<Cause> whole;
  Trace parts;
  for (const Cause& cause : value.added_causes()) {
    const bool pinned = cause.left == Refinement::of_length(value.length());
    whole.push_back({pinned ? dialect.refinements.unless_present(cause.trace) : cause.trace, cause.left});
    if (pinned) parts |= cause.trace;
  }
  if (!parts) return value;
  const Value bare = value.bare();
  if (value.length() == 0) return bare.with(whole);
  std::vector<Value> items = bare.items();
  for (Value& item : items) item = item.with(parts);
  return Value::sequence_of(value.type(), std::move(items)).with(bare.causes()).with(whole);
}

}  // namespace tfreach::ingest
