#include "ingest/language/hcl/json_value.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include "ingest/language/hcl/expressions.hpp"
#include "ingest/language/hcl/parser.hpp"
#include "ingest/language/text/unicode.hpp"
#include "schema/ascii.hpp"
#include "schema/quoting.hpp"

namespace tfreach::hcl {
namespace {

constexpr char32_t kReplacementCharacter = 0xFFFD;

// The scanner's own skipping would also pass over HCL's comments.
char next_character(Scanner& scanner) {
  scanner.advance(std::min(scanner.rest().find_first_not_of(kSpace), scanner.rest().size()));
  return scanner.rest().empty() ? '\0' : scanner.rest().front();
}

bool take(Scanner& scanner, char symbol) {
  if (next_character(scanner) != symbol) return false;
  scanner.advance(1);
  return true;
}

char32_t take_code_unit(Scanner& scanner) {
  const std::string_view hex = scanner.rest().substr(2, 4);
  std::uint32_t unit = 0;
  if (std::from_chars(hex.data(), hex.data() + hex.size(), unit, 16).ptr - hex.data() != 4) {
    scanner.fail("this escape needs 4 hexadecimal digits");
  }
  scanner.advance(6);
  return unit;
}

void take_character(Scanner& scanner, std::string& text) {
  constexpr std::string_view kEscapes = "\"\\/bfnrt";
  const std::string_view rest = scanner.rest();
  if (rest.starts_with("\\u")) {
    char32_t code_point = take_code_unit(scanner);
    // The first half of a UTF-16 surrogate pair.
    if (code_point >= 0xD800 && code_point < 0xDC00 && scanner.rest().starts_with("\\u")) {
      code_point = 0x10000 + ((code_point - 0xD800) << 10) + (take_code_unit(scanner) & 0x3FF);
    }
    if (!text::append_code_point(text, code_point)) text::append_code_point(text, kReplacementCharacter);
  } else if (rest.front() == '\\') {
    const std::size_t escape = rest.size() > 1 ? kEscapes.find(rest[1]) : std::string_view::npos;
    if (escape == std::string_view::npos) scanner.fail("this is not a valid escape: write a backslash twice");
    text += "\"\\/\b\f\n\r\t"[escape];
    scanner.advance(2);
  } else {
    const std::size_t size = scanner.character_size();
    text.append(rest.substr(0, size));
    scanner.advance(size);
  }
}

Tree read_string(Scanner& scanner) {
  Tree string(ExprKind::string, scanner.here());
  scanner.advance(1);
  while (!scanner.rest().starts_with('"')) {
    if (scanner.rest().empty() || scanner.rest().front() == '\n') {
      throw SyntaxError("this string is not closed on its line", string.expr.range.begin);
    }
    take_character(scanner, string.expr.text);
  }
  scanner.advance(1);
  string.expr.text = normalize(std::move(string.expr.text));
  return string;
}

Tree read_value(Scanner& scanner);

Tree read_collection(Scanner& scanner, ExprKind kind, char close) {
  Tree tree(kind, scanner.here());
  scanner.advance(1);
  if (take(scanner, close)) return tree;
  do {
    if (kind == ExprKind::object) {
      if (next_character(scanner) != '"') scanner.fail("expected a quoted key");
      tree.add(read_value(scanner));
      if (!take(scanner, ':')) scanner.fail("expected `:` after a key");
    }
    tree.add(read_value(scanner));
  } while (take(scanner, ','));
  if (!take(scanner, close)) scanner.fail(std::string("expected `,` or `") + close + "` after a value");
  return tree;
}

Tree read_scalar(Scanner& scanner) {
  const Range start = scanner.here();
  const std::string_view rest = scanner.rest();
  for (const std::string_view word : {"true", "false", "null"}) {
    if (!rest.starts_with(word)) continue;
    scanner.advance(word.size());
    return word == "null" ? Tree(ExprKind::null, start) : Tree(ExprKind::boolean, start, word);
  }
  const std::size_t sign = rest.starts_with('-') ? 1 : 0;
  if (rest.size() <= sign || !is_digit(rest[sign])) scanner.fail("expected a JSON value");
  scanner.advance(sign);
  return {ExprKind::number, start, rest.substr(0, sign + scanner.take_number().size())};
}

Tree read_value(Scanner& scanner) {
  const Scanner::Nesting nesting(scanner);
  const char first = next_character(scanner);
  Tree tree = first == '"'   ? read_string(scanner)
              : first == '{' ? read_collection(scanner, ExprKind::object, '}')
              : first == '[' ? read_collection(scanner, ExprKind::tuple, ']')
                             : read_scalar(scanner);
  tree.expr.range = scanner.since(tree.expr.range);
  return tree;
}

void relocate(Expr& expr, const std::vector<std::uint32_t>& offsets, int line) {
  expr.range = {offsets[expr.range.begin], offsets[expr.range.end], line};
  for (Expr& operand : expr.operands) relocate(operand, offsets, line);
}

}  // namespace

Expr parse_json_value(std::string_view text) {
  Scanner scanner(text);
  if (text.starts_with(kByteOrderMark)) scanner.advance(kByteOrderMark.size());
  Tree tree = read_value(scanner);
  next_character(scanner);
  if (!scanner.rest().empty()) scanner.fail("expected the end of the file");
  return std::move(tree.expr);
}

Expr parse_json_template(std::string_view text, const Expr& string) {
  if (string.text.find('{') == std::string::npos) return string;
  const std::uint32_t begin = string.range.begin + 1;
  Scanner scanner(text.substr(begin, string.range.end - 1 - begin));
  std::string decoded;
  std::vector<std::uint32_t> offsets;  // of each decoded byte
  while (!scanner.rest().empty()) {
    const std::uint32_t offset = begin + scanner.here().begin;
    take_character(scanner, decoded);
    offsets.resize(decoded.size(), offset);
  }
  offsets.push_back(string.range.end - 1);
  try {
    Expr expr = parse_template(decoded);
    relocate(expr, offsets, string.range.line);
    expr.range = string.range;
    return expr;
  } catch (const SyntaxError& error) {
    throw SyntaxError(error.what(), offsets[error.offset()]);
  }
}

}  // namespace tfreach::hcl
