#include "ingest/read/dot/parser.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "ingest/read/dot/lexer.hpp"
#include "schema/address.hpp"
#include "schema/quoting.hpp"

namespace tfreach::ingest {
namespace {

// Ids are Go-quoted, except where an old release left them as they were.
std::string unquote(std::string_view id) {
  if (id.find('\\') == std::string_view::npos) return std::string(id);
  std::string literal = "\"";
  // Escaping the brace keeps `$${`, which belongs to the address inside, from being decoded with this layer.
  for (const char& c : id) literal += c == '{' ? "\\u007b" : std::string_view(&c, 1);
  literal += '"';
  std::string_view rest = literal;
  auto text = take_quoted(rest);
  return text && rest.empty() ? std::move(*text) : std::string(id);
}

bool is_resource_address(const std::string& name) {
  const auto address = parse_address(name);
  return address && is_resource_kind(address->kind);
}

// A subgraph only groups statements, so a count of open braces does for a stack.
class DotParser {
 public:
  DotParser(std::string_view text, const std::string& file) : lexer_(text, file) { advance(); }

  DotGraph parse() && {
    if (token_.is_keyword("strict")) advance();
    if (!token_.is_keyword("digraph")) unexpected("`digraph`");
    advance();
    if (token_.is_id()) advance();
    open_brace();
    while (depth_ > 0) statement();

    if (has_operations_) {
      graph_.dialect = DotGraph::Dialect::operations;
    } else if (!graph_.names.empty() && std::none_of(graph_.names.begin(), graph_.names.end(), is_resource_address)) {
      graph_.dialect = DotGraph::Dialect::foreign;
    }
    return std::move(graph_);
  }

 private:
  DotToken advance() { return std::exchange(token_, lexer_.next()); }

  [[noreturn]] void unexpected(const std::string& expected) const {
    if (token_.kind == DotToken::Kind::end) lexer_.fail_cut_off();
    lexer_.fail(token_.offset, "this is not a graph that Terraform prints: expected " + expected);
  }

  DotToken take_id() {
    if (!token_.is_id()) unexpected("a name");
    return advance();
  }

  void open_brace() {
    if (!token_.is('{')) unexpected("`{`");
    if (++depth_ > kMaxDotDepth) {
      lexer_.fail(token_.offset, "subgraphs nest deeper than the limit of " + std::to_string(kMaxDotDepth));
    }
    advance();
  }

  void statement() {
    if (token_.is('}')) {
      if (--depth_ > 0) advance();
    } else if (token_.is(';')) {
      advance();
    } else if (token_.is('{')) {
      open_brace();
    } else if (token_.is_keyword("subgraph")) {
      advance();
      if (token_.is_id()) advance();
      open_brace();
    } else if (token_.is_keyword("node") || token_.is_keyword("edge") || token_.is_keyword("graph")) {
      advance();
      attributes();
    } else {
      setting_node_or_edges();
    }
  }

  void setting_node_or_edges() {
    const DotToken first = take_id();
    if (token_.is('=')) {
      advance();
      take_id();
      return;
    }
    const std::size_t first_edge = graph_.edges.size();
    for (Vertex from = vertex(first); token_.kind == DotToken::Kind::arrow;) {
      advance();
      const Vertex to = vertex(take_id());
      graph_.edges.push_back({std::exchange(from, to), to});
    }
    if (token_.is('[') && lexer_.skip_node_attributes(token_.offset)) advance();
    const bool red = attributes();
    for (std::size_t edge = first_edge; edge < graph_.edges.size(); ++edge) graph_.edges[edge].red = red;
  }

  // Reads any lists of attributes, and tells whether the colour is red.
  bool attributes() {
    bool red = false;
    while (token_.is('[')) {
      advance();
      while (!token_.is(']')) {
        const DotToken name = take_id();
        if (!token_.is('=')) unexpected("`=`");
        advance();
        const DotToken value = take_id();
        if (name.text == "color") red = value.text == "red";
        if (token_.is(',') || token_.is(';')) advance();
      }
      advance();
    }
    return red;
  }

  Vertex vertex(const DotToken& id) {
    const auto [entry, added] = vertices_.try_emplace(id.text, graph_.names.size());
    if (added) {
      const bool operation = id.text.starts_with(kOperationPrefix);
      has_operations_ |= operation;
      graph_.names.push_back(unquote(id.text.substr(operation ? kOperationPrefix.size() : 0)));
    }
    return entry->second;
  }

  DotLexer lexer_;
  DotToken token_;
  DotGraph graph_;
  std::unordered_map<std::string_view, Vertex> vertices_;
  int depth_ = 0;
  bool has_operations_ = false;
};

}  // namespace

DotGraph parse_dot(std::string_view text, const std::string& file) { return DotParser(text, file).parse(); }

}  // namespace tfreach::ingest
