// Whether two values differ, where either may have symbols.
#include <algorithm>
#include <string>
#include <vector>

#include "ingest/language/equality.hpp"
#include "ingest/language/symbol.hpp"

namespace tfreach::ingest {
namespace {

class ValueDifference {
 public:
  ValueDifference(Symbols& symbols, bool converts) : symbols_(symbols), converts_(converts) {}

  Difference of(const Value& before, const Value& after, int depth) {
    const Fingerprint fingerprint = symbols_.fingerprint(before);
    if (fingerprint != 0 && fingerprint == symbols_.fingerprint(after)) return Difference::none;
    if (depth > kMaxValueDepth || ++steps_ > kMaxValueSize) return Difference::possible;
    if (before.is(Value::Kind::opaque) || after.is(Value::Kind::opaque)) return of_opaque(before, after, depth + 1);
    if (before.is_sequence() && after.is_sequence()) return of_each(before.bare().items(), after.bare().items(), depth);
    if (before.is(Value::Kind::map) && after.is(Value::Kind::map)) return of_maps(before.bare(), after.bare(), depth);
    const bool may_be_converted = converts_ || !before.type().is_sure() || !after.type().is_sure();
    if (!may_be_converted || !text_of(before) || text_of(before) != text_of(after)) return Difference::certain;
    return converts_ ? Difference::none : Difference::possible;
  }

 private:
  Difference of_each(const std::vector<Value>& before, const std::vector<Value>& after, int depth) {
    if (before.size() != after.size()) return Difference::certain;
    Difference worst = Difference::none;
    for (std::size_t index = 0; index < before.size() && worst != Difference::certain; ++index)
      worst = std::max(worst, of(before[index], after[index], depth + 1));
    return worst;
  }

  Difference of_maps(const Value& before, const Value& after, int depth) {
    Difference worst = Difference::none;
    const auto absent = [&](const Value& member) {
      return converts_ ? of(Value(), member, depth + 1) : Difference::certain;
    };
    for (const auto& [key, member] : before.members()) {
      const auto other = after.find(key);
      worst = std::max(worst, other ? of(member, *other, depth + 1) : absent(member));
    }
    for (const auto& [key, member] : after.members()) {
      if (!before.find(key)) worst = std::max(worst, absent(member));
    }
    return worst;
  }

  Difference of_opaque(const Value& before, const Value& after, int depth) {
    if (symbols_.is_fresh(after) && !symbols_.is_fresh(before)) return Difference::certain;
    const Symbol* old_symbol = before.symbol();
    const Symbol* new_symbol = after.symbol();
    if (old_symbol != nullptr && new_symbol != nullptr && old_symbol->form == new_symbol->form) {
      const std::vector<Value>& old_operands = old_symbol->operands;
      const std::vector<Value>& new_operands = new_symbol->operands;
      if (old_symbol->form == Symbol::Form::text) return of_texts(old_operands, new_operands, depth);
      if (old_symbol->form == Symbol::Form::injective && old_symbol->operation == new_symbol->operation &&
          old_operands.size() == new_operands.size())
        return ValueDifference(symbols_, true).of_each(old_operands, new_operands, depth) == Difference::certain
                   ? Difference::certain
                   : Difference::possible;
    }
    const bool types_tell =
        !converts_ || before.is(Value::Kind::null) || after.is(Value::Kind::null) || before.type() == after.type();
    return types_tell && equals(before.bare(), after.bare()) == false ? Difference::certain : Difference::possible;
  }

  // Two templates surely differ if their known starts or ends do, or if other known text stands around the same opaque
  // pieces.
  Difference of_texts(const std::vector<Value>& before, const std::vector<Value>& after, int depth) {
    const auto [old_known, old_opaque] = split(before);
    const auto [new_known, new_opaque] = split(after);
    if (old_known != new_known) {
      const auto clash = [](const Value& a, const Value& b, auto begin) {
        const auto shared = static_cast<std::ptrdiff_t>(std::min(a.text().size(), b.text().size()));
        return !std::equal(begin(a.text()), begin(a.text()) + shared, begin(b.text()));
      };
      const bool ends_clash = clash(before.front(), after.front(), [](const auto& text) { return text.begin(); }) ||
                              clash(before.back(), after.back(), [](const auto& text) { return text.rbegin(); });
      if (ends_clash ||
          symbols_.fingerprint(Value::tuple(old_opaque)) == symbols_.fingerprint(Value::tuple(new_opaque)))
        return Difference::certain;
    } else if (old_opaque.size() == new_opaque.size()) {
      return std::max(Difference::possible, ValueDifference(symbols_, true).of_each(old_opaque, new_opaque, depth));
    }
    return Difference::possible;
  }

  // The known text of a template, and its opaque pieces.
  static std::pair<std::string, std::vector<Value>> split(const std::vector<Value>& pieces) {
    std::pair<std::string, std::vector<Value>> parts;
    for (const Value& piece : pieces) {
      parts.first += piece.text();
      if (piece.is(Value::Kind::opaque)) parts.second.push_back(piece);
    }
    return parts;
  }

  Symbols& symbols_;
  bool converts_;
  std::size_t steps_ = 0;
};

}  // namespace

Difference difference(Symbols& symbols, const Value& before, const Value& after, bool converts) {
  return ValueDifference(symbols, converts).of(before, after, 0);
}

}  // namespace tfreach::ingest
