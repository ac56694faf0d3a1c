#include "ingest/language/hcl/parser.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "ingest/language/hcl/expressions.hpp"
#include "ingest/language/hcl/scanner.hpp"
#include "ingest/language/hcl/templates.hpp"

namespace tfreach::hcl {
namespace {

Body read_items(Scanner& scanner);

Attribute read_attribute(Scanner& scanner, std::string_view name, Range start) {
  auto expr = std::make_shared<const Expr>(read_expression(scanner).expr);
  return {std::string(name), std::move(expr), scanner.since(start)};
}

std::string read_label(Scanner& scanner) {
  if (scanner.peek() != '"') return std::string(scanner.expect_name("`=`, a block's label or `{`"));
  Expr label = read_quoted(scanner).expr;
  if (label.kind != ExprKind::string) throw SyntaxError("a block's label cannot be a template", label.range.begin);
  return std::move(label.text);
}

Block read_block(Scanner& scanner, std::string_view type, Range start) {
  const Scanner::Nesting nesting(scanner);
  Block block{.type = std::string(type)};
  while (!scanner.at("{")) block.labels.push_back(read_label(scanner));
  const Range brace = scanner.start();
  scanner.advance(1);
  if (scanner.peek() == '\n' || scanner.at("}") || scanner.at_end()) {
    block.body = read_items(scanner);
    if (!scanner.take("}")) throw SyntaxError("this block is never closed", brace.begin);
  } else {
    const Range argument = scanner.start();
    const std::string_view name = scanner.expect_name("an argument or a new line after `{`");
    scanner.expect("=", "here: a block on one line holds one argument and no blocks");
    block.body.attributes.push_back(read_attribute(scanner, name, argument));
    scanner.expect("}", "here: a block on one line holds one argument and no blocks");
  }
  block.range = scanner.since(start);
  return block;
}

void refuse_repeated_names(const std::vector<Attribute>& attributes) {
  if (attributes.size() < 2) return;
  std::vector<std::pair<std::string_view, std::uint32_t>> names;
  names.reserve(attributes.size());
  for (const Attribute& attribute : attributes) names.emplace_back(attribute.name, attribute.range.begin);
  std::sort(names.begin(), names.end());
  for (std::size_t i = 1; i < names.size(); ++i) {
    if (names[i].first == names[i - 1].first) throw SyntaxError("this argument is already set", names[i].second);
  }
}

// Up to a closing brace or the end of the text.
Body read_items(Scanner& scanner) {
  Body body;
  while (!scanner.at_end() && !scanner.at("}")) {
    if (scanner.take_line_break()) continue;
    const Range start = scanner.start();
    const std::string_view name = scanner.expect_name("an argument or a block");
    if (scanner.take("=")) {
      body.attributes.push_back(read_attribute(scanner, name, start));
    } else {
      body.blocks.push_back(read_block(scanner, name, start));
    }
    if (!scanner.at_end() && !scanner.take_line_break()) scanner.fail("expected a new line");
  }
  refuse_repeated_names(body.attributes);
  return body;
}

}  // namespace

Body parse_body(std::string_view text) {
  Scanner scanner(text);
  if (text.starts_with(kByteOrderMark)) scanner.advance(kByteOrderMark.size());
  Body body = read_items(scanner);
  if (!scanner.at_end()) scanner.fail("this brace closes nothing");
  return body;
}

Expr parse_expression(std::string_view text) {
  Scanner scanner(text);
  const Scanner::LineBreaks anywhere(scanner, Scanner::LineBreaks::ignored);
  Tree tree = read_expression(scanner);
  if (!scanner.at_end()) scanner.fail("expected the end of the expression");
  return std::move(tree.expr);
}

Expr parse_template(std::string_view text) {
  Scanner scanner(text);
  return read_bare_template(scanner).expr;
}

}  // namespace tfreach::hcl
