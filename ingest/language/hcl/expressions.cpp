#include "ingest/language/hcl/expressions.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "ingest/language/hcl/parser.hpp"
#include "ingest/language/hcl/templates.hpp"
#include "schema/ascii.hpp"
#include "schema/quoting.hpp"

namespace tfreach::hcl {
namespace {

using LineBreaks = Scanner::LineBreaks;

struct Operator {
  std::string_view symbol;
  int precedence;
};

// A symbol comes before any that is its prefix.
constexpr std::array<Operator, 13> kOperators{{{"||", 1},
                                               {"&&", 2},
                                               {"==", 3},
                                               {"!=", 3},
                                               {"<=", 4},
                                               {">=", 4},
                                               {"<", 4},
                                               {">", 4},
                                               {"+", 5},
                                               {"-", 5},
                                               {"*", 6},
                                               {"/", 6},
                                               {"%", 6}}};

Tree read_operand(Scanner& scanner);

Tree finish(const Scanner& scanner, Tree tree) {
  tree.expr.range = scanner.since(tree.expr.range);
  return tree;
}

// A new tree that starts where its first operand does.
Tree extend(ExprKind kind, Tree first, std::string_view text = {}) {
  Tree tree(kind, first.expr.range, text);
  if (kind != ExprKind::attribute) tree.expr.operands.reserve(kind == ExprKind::conditional ? 3 : 2);
  tree.add(std::move(first));
  return tree;
}

Tree read_number(Scanner& scanner) {
  const Range start = scanner.start();
  return finish(scanner, Tree(ExprKind::number, start, scanner.take_number()));
}

Tree read_for(Scanner& scanner, ExprKind kind, Range start) {
  const LineBreaks inside(scanner, LineBreaks::ignored);
  Tree loop(kind, start);
  read_for_clause(scanner, loop);
  scanner.expect(":", "after the collection of a `for`");
  loop.add(read_expression(scanner));
  if (kind == ExprKind::for_object) {
    scanner.expect("=>", "after the key of a `for` that builds an object");
    loop.add(read_expression(scanner));
    loop.expr.ellipsis = scanner.take("...");
  }
  if (scanner.take_keyword("if")) loop.add(read_expression(scanner));
  scanner.expect(kind == ExprKind::for_object ? "}" : "]", "to close the `for`");
  return finish(scanner, std::move(loop));
}

Tree read_tuple(Scanner& scanner, Range start) {
  const LineBreaks inside(scanner, LineBreaks::ignored);
  if (scanner.take_keyword("for")) return read_for(scanner, ExprKind::for_tuple, start);
  Tree tuple(ExprKind::tuple, start);
  while (!scanner.take("]")) {
    tuple.add(read_expression(scanner));
    if (!scanner.at("]")) scanner.expect(",", "or `]` after an element");
  }
  return finish(scanner, std::move(tuple));
}

Tree read_object_key(Scanner& scanner) {
  Tree key = read_expression(scanner);
  Expr& expr = key.expr;
  if (expr.kind == ExprKind::null) expr.text = "null";
  if (expr.kind == ExprKind::variable || expr.kind == ExprKind::boolean || expr.kind == ExprKind::null) {
    expr.kind = ExprKind::string;
    expr.text = normalize(std::move(expr.text));
  }
  return key;
}

Tree read_object(Scanner& scanner, Range start) {
  const LineBreaks inside(scanner, LineBreaks::significant);
  while (scanner.take_line_break()) continue;
  if (scanner.take_keyword("for")) return read_for(scanner, ExprKind::for_object, start);
  Tree object(ExprKind::object, start);
  while (!scanner.take("}")) {
    if (scanner.take_line_break()) continue;
    if (scanner.at_end()) throw SyntaxError("this object is never closed", start.begin);
    object.add(read_object_key(scanner));
    if (!scanner.take(":")) scanner.expect("=", "after a key");
    object.add(read_expression(scanner));
    if (!scanner.at("}") && !scanner.at_end() && !scanner.take_line_break()) {
      scanner.expect(",", "or a new line after a value");
    }
  }
  return finish(scanner, std::move(object));
}

Tree read_call(Scanner& scanner, std::string_view name, Range start) {
  // `core::upper` is another spelling of `upper`. Dropping it here spares all who look for a function by its name.
  if (name == "core" && scanner.take("::")) name = scanner.expect_name("a function's name after `::`");
  Tree call(ExprKind::call, start, name);
  while (scanner.take("::")) call.expr.text.append("::").append(scanner.expect_name("a function's name after `::`"));
  scanner.expect("(", "after a function's name");
  const LineBreaks inside(scanner, LineBreaks::ignored);
  while (!scanner.take(")")) {
    if (call.expr.ellipsis) scanner.fail("expected `)` after `...`");
    call.add(read_expression(scanner));
    call.expr.ellipsis = scanner.take("...");
    if (!call.expr.ellipsis && !scanner.at(")")) scanner.expect(",", "or `)` after an argument");
  }
  return finish(scanner, std::move(call));
}

Tree read_named(Scanner& scanner, Range start) {
  if (scanner.peek() == '\'') scanner.fail("strings take double quotes");
  const std::string_view name = scanner.expect_name("an expression");
  if (scanner.at("(") || scanner.at("::")) return read_call(scanner, name, start);
  const Range range = scanner.since(start);
  if (name == "null") return {ExprKind::null, range};
  return {name == "true" || name == "false" ? ExprKind::boolean : ExprKind::variable, range, name};
}

Tree read_parentheses(Scanner& scanner, Range start) {
  const LineBreaks inside(scanner, LineBreaks::ignored);
  Tree tree(ExprKind::parentheses, start);
  tree.add(read_expression(scanner));
  scanner.expect(")", "to close the parenthesis");
  return finish(scanner, std::move(tree));
}

Tree read_unary(Scanner& scanner, std::string_view symbol, Range start) {
  const Scanner::Nesting nesting(scanner);
  Tree tree(ExprKind::unary, start, symbol);
  tree.add(read_operand(scanner));
  return finish(scanner, std::move(tree));
}

Tree read_term(Scanner& scanner) {
  const Range start = scanner.start();
  switch (scanner.peek()) {
    case '"': return read_quoted(scanner);
    case '[': scanner.advance(1); return read_tuple(scanner, start);
    case '{': scanner.advance(1); return read_object(scanner, start);
    case '(': scanner.advance(1); return read_parentheses(scanner, start);
    case '-': scanner.advance(1); return read_unary(scanner, "-", start);
    case '!': scanner.advance(1); return read_unary(scanner, "!", start);
    default: break;
  }
  if (scanner.at("<<")) return read_heredoc(scanner);
  return is_digit(scanner.peek()) ? read_number(scanner) : read_named(scanner, start);
}

bool take_dot(Scanner& scanner) { return !scanner.at("...") && scanner.take("."); }

// The name or legacy index after a dot.
Tree read_dotted_step(Scanner& scanner, Tree from) {
  if (!is_digit(scanner.peek())) {
    const std::string_view name = scanner.expect_name("an attribute's name after `.`");
    return finish(scanner, extend(ExprKind::attribute, std::move(from), name));
  }
  Tree key = read_number(scanner);
  if (key.expr.text.find('.') != std::string::npos) {
    throw SyntaxError("indexes after dots cannot be chained: use brackets", key.expr.range.begin);
  }
  Tree index = extend(ExprKind::index, std::move(from));
  index.add(std::move(key));
  return finish(scanner, std::move(index));
}

// `.*` takes only dotted steps: a bracket after them applies to the resulting list.
Tree read_attribute_splat(Scanner& scanner, Tree from) {
  Tree splat = extend(ExprKind::splat, std::move(from));
  Tree each(ExprKind::splat_item, scanner.here());
  while (take_dot(scanner)) each = read_dotted_step(scanner, std::move(each));
  splat.add(std::move(each));
  return finish(scanner, std::move(splat));
}

Tree read_steps(Scanner& scanner, Tree tree);

// `[*]` takes every step that follows.
Tree read_full_splat(Scanner& scanner, Tree from) {
  const Scanner::Nesting nesting(scanner);
  Tree splat = extend(ExprKind::splat, std::move(from));
  splat.add(read_steps(scanner, Tree(ExprKind::splat_item, scanner.here())));
  return finish(scanner, std::move(splat));
}

Tree read_bracketed_step(Scanner& scanner, Tree from) {
  {
    const LineBreaks inside(scanner, LineBreaks::ignored);
    if (!scanner.take("*")) {
      Tree index = extend(ExprKind::index, std::move(from));
      index.add(read_expression(scanner));
      scanner.expect("]", "to close the index");
      return finish(scanner, std::move(index));
    }
    scanner.expect("]", "after `[*`");
  }
  return read_full_splat(scanner, std::move(from));
}

Tree read_steps(Scanner& scanner, Tree tree) {
  while (true) {
    if (scanner.take("[")) {
      tree = read_bracketed_step(scanner, std::move(tree));
    } else if (!take_dot(scanner)) {
      return tree;
    } else if (scanner.take("*")) {
      tree = read_attribute_splat(scanner, std::move(tree));
    } else {
      tree = read_dotted_step(scanner, std::move(tree));
    }
  }
}

Tree read_operand(Scanner& scanner) { return read_steps(scanner, read_term(scanner)); }

const Operator* peek_operator(Scanner& scanner) {
  const char next = scanner.peek();
  for (const Operator& candidate : kOperators) {
    if (candidate.symbol.front() == next && scanner.at(candidate.symbol)) return &candidate;
  }
  return nullptr;
}

Tree read_binary(Scanner& scanner, int lowest_precedence) {
  Tree left = read_operand(scanner);
  for (const Operator* next = peek_operator(scanner); next != nullptr && next->precedence >= lowest_precedence;
       next = peek_operator(scanner)) {
    scanner.advance(next->symbol.size());
    const Scanner::Nesting nesting(scanner);
    Tree binary = extend(ExprKind::binary, std::move(left), next->symbol);
    binary.add(read_binary(scanner, next->precedence + 1));
    left = finish(scanner, std::move(binary));
  }
  return left;
}

}  // namespace

Tree::Tree(ExprKind kind, Range range, std::string_view text)
    : expr{.kind = kind, .text = std::string(text), .range = range} {}

void Tree::add(Tree operand) {
  height = std::max(height, operand.height + 1);
  if (height > kMaxDepth) throw_too_deep(operand.expr.range.begin);
  expr.operands.push_back(std::move(operand.expr));
}

Tree read_expression(Scanner& scanner) {
  const Scanner::Nesting nesting(scanner);
  Tree condition = read_binary(scanner, 1);
  if (!scanner.take("?")) return condition;
  Tree conditional = extend(ExprKind::conditional, std::move(condition));
  conditional.add(read_expression(scanner));
  scanner.expect(":", "between the arms of a conditional");
  conditional.add(read_expression(scanner));
  return finish(scanner, std::move(conditional));
}

void read_for_clause(Scanner& scanner, Tree& loop) {
  loop.expr.text = scanner.expect_name("a variable's name after `for`");
  if (scanner.take(",")) {
    loop.expr.key_variable =
        std::exchange(loop.expr.text, std::string(scanner.expect_name("a second variable's name")));
  }
  if (!scanner.take_keyword("in")) scanner.fail("expected `in` after the variables of a `for`");
  loop.add(read_expression(scanner));
}

}  // namespace tfreach::hcl
