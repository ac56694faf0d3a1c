#include "ingest/language/hcl/templates.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "ingest/language/hcl/parser.hpp"
#include "ingest/language/hcl/template_text.hpp"
#include "ingest/language/text/unicode.hpp"
#include "schema/quoting.hpp"

namespace tfreach::hcl {
namespace {

// Templates are first read flat, because `~` and `<<-` work on lines of text whatever directives enclose them.
struct Piece {
  enum class Kind { literal, interpolation, if_, else_, endif, for_, endfor };
  Kind kind;
  Tree tree;  // a line of text, an expression, or the start of a conditional or a for_tuple
};

using Pieces = std::vector<Piece>;

Piece read_directive(Scanner& scanner, Range start) {
  if (scanner.take_keyword("if")) {
    Tree conditional(ExprKind::conditional, start);
    conditional.add(read_expression(scanner));
    return {Piece::Kind::if_, std::move(conditional)};
  }
  if (scanner.take_keyword("for")) {
    Tree loop(ExprKind::for_tuple, start);
    read_for_clause(scanner, loop);
    return {Piece::Kind::for_, std::move(loop)};
  }
  if (scanner.take_keyword("else")) return {Piece::Kind::else_, {ExprKind::null, start}};
  if (scanner.take_keyword("endif")) return {Piece::Kind::endif, {ExprKind::null, start}};
  if (scanner.take_keyword("endfor")) return {Piece::Kind::endfor, {ExprKind::null, start}};
  scanner.fail("expected `if`, `else`, `endif`, `for` or `endfor`");
}

// Reads a `${ }` or `%{ }`. True if it ends in `~}`.
bool read_sequence(Scanner& scanner, Pieces& pieces) {
  const Range start = scanner.here();
  const bool directive = scanner.rest().front() == '%';
  scanner.advance(2);
  if (scanner.rest().starts_with('~')) {
    scanner.advance(1);
    if (!pieces.empty() && pieces.back().kind == Piece::Kind::literal) {
      std::string& text = pieces.back().tree.expr.text;
      text.resize(text::trim_end(text).size());
    }
  }
  const Scanner::LineBreaks inside(scanner, Scanner::LineBreaks::ignored);
  pieces.push_back(directive ? read_directive(scanner, start)
                             : Piece{Piece::Kind::interpolation, read_expression(scanner)});
  const bool trims = scanner.take("~}");
  if (!trims) scanner.expect("}", directive ? "to close the directive" : "to close the interpolation");
  if (directive) pieces.back().tree.expr.range = scanner.since(start);
  return trims;
}

// `take_end` is told whether a line starts here, and consumes the end of the template if that comes next.
template <typename TakeEnd>
Pieces read_pieces(Scanner& scanner, TemplateSyntax syntax, const TakeEnd& take_end) {
  Pieces pieces;
  bool trim_next = false;
  bool line_starts = true;
  while (!take_end(line_starts)) {
    if (scanner.rest().starts_with("${") || scanner.rest().starts_with("%{")) {
      trim_next = read_sequence(scanner, pieces);
      line_starts = false;
      continue;
    }
    const Scanner::Nesting line(scanner);
    Tree literal(ExprKind::string, scanner.here());
    std::string& text = literal.expr.text;
    text = take_literal(scanner, syntax);
    literal.expr.range = scanner.since(literal.expr.range);
    line_starts = text.ends_with('\n');
    if (std::exchange(trim_next, false)) text.erase(0, text.size() - text::trim_start(text).size());
    pieces.push_back({Piece::Kind::literal, std::move(literal)});
  }
  return pieces;
}

std::size_t count_indent(std::string_view text) {
  std::size_t characters = 0;
  for (; text::space_size(text) > 0; ++characters) text.remove_prefix(text::space_size(text));
  return characters;
}

// Removes the indent that all the lines of a `<<-` heredoc share. Blank lines neither count nor change.
void flush_left(Pieces& pieces) {
  std::size_t shared = std::numeric_limits<std::size_t>::max();
  std::vector<std::string*> lines;
  bool line_starts = true;
  for (Piece& piece : pieces) {
    const bool literal = piece.kind == Piece::Kind::literal;
    std::string& text = piece.tree.expr.text;
    const bool line_ends = literal && text.ends_with('\n');
    if (line_starts && !literal) return;
    if (line_starts && !(line_ends && text::trim_start(text).empty())) {
      shared = std::min(shared, count_indent(text));
      lines.push_back(&text);
    }
    line_starts = line_ends;
  }
  for (std::string* line : lines) {
    std::string_view rest = *line;
    for (std::size_t i = 0; i < shared; ++i) rest.remove_prefix(text::space_size(rest));
    line->erase(0, line->size() - rest.size());
  }
}

// Nests the flat pieces by their directives.
class Assembler {
 public:
  Assembler(Scanner& scanner, Pieces& pieces) : scanner_(scanner), rest_(pieces) {}

  Tree whole(Range range) {
    if (rest_.size() == 1 && at(Piece::Kind::interpolation)) {
      Tree lone(ExprKind::parentheses, range);
      lone.add(take());
      return lone;
    }
    Tree tree = sequence(range);
    if (!rest_.empty()) throw SyntaxError("this directive closes nothing", rest_.front().tree.expr.range.begin);
    tree.expr.range = range;
    return tree;
  }

 private:
  bool at(Piece::Kind kind) const { return !rest_.empty() && rest_.front().kind == kind; }

  Tree take() {
    Tree tree = std::move(rest_.front().tree);
    rest_ = rest_.subspan(1);
    return tree;
  }

  Tree literal() {
    Tree joined = take();
    while (at(Piece::Kind::literal)) {
      const Tree next = take();
      joined.expr.text += next.expr.text;
      joined.expr.range.end = next.expr.range.end;
    }
    joined.expr.text = normalize(std::move(joined.expr.text));
    return joined;
  }

  // The pieces up to the next closing directive: a string if they are only text.
  Tree sequence(Range after) {
    Tree tree(ExprKind::template_, {after.end, after.end, after.line});
    bool only_text = true;
    while (at(Piece::Kind::literal) || at(Piece::Kind::interpolation) || at(Piece::Kind::if_) ||
           at(Piece::Kind::for_)) {
      only_text = only_text && at(Piece::Kind::literal);
      tree.add(part());
    }
    if (!rest_.empty()) tree.expr.range.end = rest_.front().tree.expr.range.begin;
    if (!only_text) return tree;
    Tree text(ExprKind::string, tree.expr.range);
    if (!tree.expr.operands.empty()) text.expr.text = std::move(tree.expr.operands.front().text);
    return text;
  }

  Tree part() {
    if (at(Piece::Kind::literal)) return literal();
    if (at(Piece::Kind::interpolation)) return take();
    const Scanner::Nesting nesting(scanner_);
    return at(Piece::Kind::if_) ? conditional() : loop();
  }

  Tree conditional() {
    Tree tree = take();
    const Range opening = tree.expr.range;
    tree.add(sequence(opening));
    const std::uint32_t end = tree.expr.operands.back().range.end;
    tree.add(at(Piece::Kind::else_) ? sequence(take().expr.range) : Tree(ExprKind::string, {end, end, opening.line}));
    if (!at(Piece::Kind::endif)) throw SyntaxError("this `if` has no `endif`", opening.begin);
    tree.expr.range.end = take().expr.range.end;
    return tree;
  }

  Tree loop() {
    Tree elements = take();
    elements.add(sequence(elements.expr.range));
    if (!at(Piece::Kind::endfor)) throw SyntaxError("this `for` has no `endfor`", elements.expr.range.begin);
    elements.expr.range.end = take().expr.range.end;
    Tree tree(ExprKind::template_for, elements.expr.range);
    tree.add(std::move(elements));
    return tree;
  }

  Scanner& scanner_;
  std::span<Piece> rest_;
};

Tree assemble(Scanner& scanner, Pieces& pieces, Range start) {
  return Assembler(scanner, pieces).whole(scanner.since(start));
}

// The size of a quoted string up to its closing quote, or npos unless it is plain ASCII without escapes or templates.
// Most strings are, and need not be read as pieces.
std::size_t plain_string_size(std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') return i;
    if (c == '{' || c == '\\' || c == '\n' || static_cast<unsigned char>(c) >= 0x80) break;
  }
  return std::string_view::npos;
}

}  // namespace

Tree read_quoted(Scanner& scanner) {
  const Range start = scanner.here();
  scanner.advance(1);
  const std::string_view rest = scanner.rest();
  if (const std::size_t size = plain_string_size(rest); size != std::string_view::npos) {
    scanner.advance(size + 1);
    return {ExprKind::string, scanner.since(start), rest.substr(0, size)};
  }
  Pieces pieces = read_pieces(scanner, TemplateSyntax::quoted, [&](bool /*line_starts*/) {
    if (scanner.rest().empty() || scanner.rest().front() == '\n') {
      throw SyntaxError("this string is not closed on its line", start.begin);
    }
    return scanner.rest().front() == '"' && scanner.take("\"");
  });
  return assemble(scanner, pieces, start);
}

Tree read_heredoc(Scanner& scanner) {
  const Range start = scanner.here();
  const bool flush = scanner.rest().starts_with("<<-");
  scanner.advance(flush ? 3 : 2);
  const std::string_view opening = scanner.rest();
  const std::string_view marker = scanner.expect_name("a heredoc's marker after `<<`");
  if (!opening.starts_with(marker) || !(scanner.rest().starts_with('\n') || scanner.rest().starts_with("\r\n"))) {
    throw SyntaxError("a heredoc's marker must follow `<<` directly and end its line", start.begin);
  }
  scanner.advance(scanner.rest().find('\n') + 1);
  Pieces pieces = read_pieces(scanner, TemplateSyntax::heredoc, [&](bool line_starts) {
    if (scanner.rest().empty()) throw SyntaxError("this heredoc is never closed", start.begin);
    if (!line_starts) return false;
    const std::string_view line = scanner.rest().substr(0, scanner.rest().find('\n'));
    if (text::trim_space(line) != marker) return false;
    scanner.advance(text::trim_end(line).size());
    return true;
  });
  if (flush) flush_left(pieces);
  return assemble(scanner, pieces, start);
}

Tree read_bare_template(Scanner& scanner) {
  const Range start = scanner.here();
  Pieces pieces =
      read_pieces(scanner, TemplateSyntax::bare, [&](bool /*line_starts*/) { return scanner.rest().empty(); });
  return assemble(scanner, pieces, start);
}

}  // namespace tfreach::hcl
