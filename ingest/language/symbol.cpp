#include "ingest/language/symbol.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace tfreach::ingest {
namespace {

constexpr std::size_t kLargeValue = 16;  // in parts; a smaller one is quicker to go through again than to look up

// Joins known neighbours and opens nested templates, so that the pieces do not depend on how the text was put together.
std::vector<Value> flat_pieces(std::span<const Value> pieces) {
  std::vector<Value> flat;
  std::string known;
  const auto end_known = [&] {
    if (!known.empty()) flat.push_back(Value::string(std::exchange(known, {})));
  };
  const auto add = [&](const Value& piece) {
    if (const auto text = text_of(piece)) {
      known += *text;
    } else {
      end_known();
      flat.push_back(piece.bare());
    }
  };
  for (const Value& piece : pieces) {
    const Symbol* symbol = piece.symbol();
    const bool is_template = symbol != nullptr && symbol->form == Symbol::Form::text;
    for (const Value& inner : is_template ? std::span(symbol->operands) : std::span(&piece, 1)) add(inner);
    if (flat.size() > kMaxValueSize || known.size() > kMaxTextSize) throw TooMuchWork();
  }
  end_known();
  return flat;
}

}  // namespace

Fingerprint fingerprint_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()) | 1U; }

Fingerprint combined(Fingerprint a, Fingerprint b) {
  const std::array both{a, b};
  return XXH3_64bits(both.data(), sizeof both) | 1U;
}

Value Symbols::make(Symbol symbol, Type type, Refinement known, Trace inside) {
  symbol.owner = this;
  return Value::symbolic(symbols_.emplace_back(std::move(symbol)), std::move(type), std::move(known), inside);
}

Value Symbols::with_symbol(const Value& opaque, Symbol symbol) {
  return make(std::move(symbol), opaque.type(), opaque.known()).with(opaque.added_causes());
}

Symbols::Summary Symbols::summary_of(const Value& value) {
  if (value.is(Value::Kind::opaque)) {
    const Symbol* symbol = value.symbol();
    return symbol != nullptr ? Summary{symbol->fingerprint, symbol->is_fresh} : Summary();
  }
  const auto kind = static_cast<Fingerprint>(value.is_sequence() ? Value::Kind::list : value.kind());
  if (value.is(Value::Kind::string)) return {combined(kind, fingerprint_of(value.text()))};
  if (!value.is_collection()) return {combined(kind, fingerprint_of(text_of(value).value_or("")))};
  if (const auto known = large_.find(value.identity()); known != large_.end()) return known->second.second;
  const Value bare = value.bare();
  Summary all{combined(kind, bare.length())};
  for (std::size_t index = 0; index < bare.length() && all.fingerprint != 0; ++index) {
    const Summary part = summary_of(bare.at(index));
    if (!bare.is_sequence()) all.fingerprint = combined(all.fingerprint, fingerprint_of(bare.key(index)));
    all = {part.fingerprint == 0 ? 0 : combined(all.fingerprint, part.fingerprint), all.is_fresh || part.is_fresh};
  }
  if (value.size() > kLargeValue) large_.try_emplace(value.identity(), bare, all);
  return all;
}

Symbols::Summary Symbols::summary_of(Fingerprint operation, std::span<const Value> operands) {
  Summary all{operation};
  for (const Value& operand : operands) {
    const Summary one = summary_of(operand);
    all = {combined(all.fingerprint, one.fingerprint), all.is_fresh || one.is_fresh};
  }
  return all;
}

Value Symbols::with_named_parts(const Value& value, Fingerprint name) {
  if (value.is_concrete() || fingerprint(value) != 0) return value;
  if (value.is(Value::Kind::opaque)) return with_symbol(value, {name});
  const Value bare = value.bare();
  if (bare.is_sequence()) {
    std::vector<Value> items = bare.items();
    for (std::size_t index = 0; index < items.size(); ++index)
      items[index] = with_named_parts(items[index], combined(name, index));
    return Value::sequence_of(bare.type(), std::move(items)).with(value.added_causes());
  }
  Value::Members members = bare.members();
  for (auto& [key, member] : members) member = with_named_parts(member, combined(name, fingerprint_of(key)));
  return Value::mapping_of(bare.type(), std::move(members)).with(value.added_causes());
}

Value Symbols::named(const Value& result, Fingerprint operation, std::span<const Value> operands) {
  if (result.is_concrete() || fingerprint(result) != 0) return result;
  return with_named_parts(result, summary_of(operation, operands).fingerprint);
}

Value Symbols::named_injective(const Value& result, Fingerprint operation, std::span<const Value> operands) {
  if (!result.is(Value::Kind::opaque) || result.symbol() != nullptr) return named(result, operation, operands);
  const auto [name, fresh] = summary_of(operation, operands);
  return with_symbol(result, {.fingerprint = name,
                              .form = Symbol::Form::injective,
                              .operation = operation,
                              .operands = {operands.begin(), operands.end()},
                              .is_fresh = fresh});
}

Value Symbols::named_text(const Value& result, std::span<const Value> pieces) {
  if (!result.is(Value::Kind::opaque)) return result;
  std::vector<Value> flat = flat_pieces(pieces);
  const auto [name, fresh] = summary_of(fingerprint_of("template"), flat);
  return with_symbol(result,
                     {.fingerprint = name, .form = Symbol::Form::text, .operands = std::move(flat), .is_fresh = fresh});
}

Value Symbols::part_of(const Value& whole, const Value& key, const Value& part) {
  const Symbol& symbol = *whole.symbol();
  const auto text = text_of(key);
  if (symbol.part && text) return symbol.part(key).with(part.added_causes());
  // `list[0]` is `list["0"]`.
  const Fingerprint name = combined(symbol.fingerprint, text ? fingerprint_of(*text) : fingerprint(key));
  return with_symbol(part, {name}).with(whole.bare().deep().loosened(kMentioned));
}

}  // namespace tfreach::ingest
