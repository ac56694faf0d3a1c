#include "cli/graph/diagram.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <vector>

#include "cli/terminal.hpp"
#include "schema/address.hpp"

namespace tfreach::cli {
namespace {

using query::Drawing;
using Lines = std::vector<std::string>;
using Cluster = std::vector<std::string>;  // the titles of the frames around a box, outermost first

constexpr std::size_t kMostWords = 2;
constexpr std::size_t kMostBoxesInRows = 20;
constexpr std::string_view kCycleColour = "#d1242f";
constexpr std::string_view kLineColour = "#6e7781";

// Boxes are wide and low, so only a few fit side by side, and many are better stacked in columns.
bool runs_down(const Drawing& drawing) { return drawing.boxes.size() <= kMostBoxesInRows; }

std::string_view fill_of(const query::GraphNode& node) {
  if (node.action == Action::replace) return "#ffd8b5";
  if (node.action == Action::destroy) return "#ffcecb";
  if (node.action == Action::create) return "#c6f0cd";
  return node.action == Action::none ? "#ffffff" : "#fff3b8";
}

std::string_view colour_of(bool in_cycle) { return in_cycle ? kCycleColour : kLineColour; }

// The frame already names the module.
Lines lines_of(const query::GraphNode& node) {
  const std::string name = name_of(node, false).substr(node.module.empty() ? 0 : node.module.size() + 1);
  const std::int64_t instances = node.instances.value_or(1);
  if (node.action == Action::none) return {instances == 1 ? name : fmt::format("{} ×{}", name, instances)};
  const std::string action(node.action.word());
  return {name, instances == 1 ? action : fmt::format("{} {} of {}", action, node.acted_on, instances)};
}

bool only_orders(const Drawing::Arrow& arrow) {
  return std::all_of(arrow.labels.begin(), arrow.labels.end(), [](const query::HopLabel& label) {
    return label.kind == LabelKind::depends_on || label.kind == LabelKind::order || label.kind == LabelKind::module;
  });
}

// The arguments that make the edge, or else its kinds. Lying in a module needs no word.
Lines lines_of(const Drawing::Arrow& arrow) {
  Lines words;
  for (const query::HopLabel& label : arrow.labels) {
    if (label.kind == LabelKind::module || label.kind == LabelKind::order) continue;
    const bool by_argument = label.kind == LabelKind::reference || label.kind == LabelKind::remote_state ||
                             label.kind == LabelKind::dependency;
    const std::string word(by_argument && !label.argument.empty() ? label.argument : enum_name(label.kind));
    if (std::find(words.begin(), words.end(), word) != words.end()) continue;
    if (words.size() == kMostWords) {
      words.back() += ", …";
      break;
    }
    words.push_back(word);
  }
  return words;
}

// Calls `open` and `close` around the boxes of each frame.
template <typename Open, typename Close, typename Box>
void visit_clusters(const Drawing& drawing, Open open, Close close, Box box) {
  std::map<Cluster, std::vector<Vertex>> clusters;
  for (Vertex index = 0; index < drawing.boxes.size(); ++index) {
    const query::GraphNode& node = drawing.boxes[index].node;
    Cluster cluster;
    if (drawing.spans_workspaces() && !node.address.empty()) cluster.push_back(node.workspace);
    for (const ModuleStep& step : parse_module_path(node.module).value_or(ModulePath{})) {
      cluster.push_back("module." + step.name);
    }
    clusters[cluster].push_back(index);
  }
  Cluster current;
  std::size_t opened = 0;
  for (const auto& [cluster, boxes] : clusters) {
    const auto shared = std::mismatch(current.begin(), current.end(), cluster.begin(), cluster.end()).first;
    for (auto left = current.end() - shared; left > 0; --left, current.pop_back()) close();
    while (current.size() < cluster.size()) {
      current.push_back(cluster[current.size()]);
      open(opened++, current.back());
    }
    for (const Vertex index : boxes) box(index);
  }
  for (; !current.empty(); current.pop_back()) close();
}

// Graphviz reads entities and backslash sequences even in a plain string.
std::string dot_string(const Lines& lines) {
  std::string out = "\"";
  for (const std::string& line : lines) {
    if (&line != &lines.front()) out += "\\n";
    for (const char c : printable(line)) {
      if (c == '"' || c == '\\') out += '\\';
      out += c;
      if (c == '&') out += "amp;";
    }
  }
  return out + '"';
}

// Mermaid reads Markdown and HTML in a string, so all but the plainest characters are written as codes.
std::string mermaid_string(const Lines& lines) {
  std::string out = "\"";
  for (const std::string& line : lines) {
    if (&line != &lines.front()) out += "<br>";
    const std::string text = printable(line);
    const auto is_word = [&](std::size_t at) {
      return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
    };
    for (std::size_t at = 0; at < text.size(); ++at) {
      const char c = text[at];
      const bool plain = is_word(at) || static_cast<unsigned char>(c) >= 0x80 || c == '.' || c == ' ' || c == ',' ||
                         c == '/' || ((c == '_' || c == '-') && is_word(at - 1) && is_word(at + 1));
      out += plain ? std::string(1, c) : fmt::format("#{};", static_cast<int>(c));
    }
  }
  return out + '"';
}

// What sets a kind of node apart from a resource, which has the graph's default shape.
std::string_view dot_shape(std::optional<NodeKind> kind) {
  if (kind == NodeKind::resource) return "";
  if (kind == NodeKind::data) return R"(, style="filled,rounded,dashed")";
  return kind == NodeKind::module || !kind ? ", shape=tab, style=filled" : ", shape=ellipse";
}

std::string dot_box(const Drawing::Box& box) {
  return fmt::format(R"([label={}, fillcolor="{}", color="{}"{}{}])", dot_string(lines_of(box.node)), fill_of(box.node),
                     colour_of(box.in_cycle), dot_shape(box.node.kind),
                     box.is_subject || box.in_cycle ? ", penwidth=2.5" : "");
}

}  // namespace

std::string render_dot(const Drawing& drawing) {
  std::string out = "digraph tfreach {\n";
  // Graphviz turns the titles' places around with the graph: both are top left.
  out +=
      runs_down(drawing) ? "  graph [rankdir=BT, labelloc=b, labeljust=l];\n" : "  graph [rankdir=RL, labeljust=r];\n";
  out += R"(  graph [newrank=true, nodesep=0.2, ranksep=0.35, fontname=Helvetica, fontsize=12];
  node [shape=box, style="filled,rounded", height=0.3, fontname=Helvetica, fontsize=11];
  edge [arrowsize=0.7, fontname=Helvetica, fontsize=9, fontcolor="#57606a"];
)";
  const auto id = [&](Vertex box) {
    return dot_string({name_of(drawing.boxes[box].node, drawing.spans_workspaces())});
  };
  visit_clusters(
      drawing,
      [&](std::size_t number, const std::string& title) {
        out += fmt::format("  subgraph cluster_{} {{\n  graph [label={}, {}];\n", number, dot_string({title}),
                           R"(style="filled,rounded", color="#afb8c1", fillcolor="#8c959f14")");
      },
      [&] { out += "  }\n"; },
      [&](Vertex box) { out += fmt::format("  {} {};\n", id(box), dot_box(drawing.boxes[box])); });
  for (const Drawing::Arrow& arrow : drawing.arrows) {
    const Lines words = lines_of(arrow);
    out += fmt::format("  {} -> {} [color=\"{}\"{}{}{}];\n", id(arrow.dependent), id(arrow.dependency),
                       colour_of(arrow.in_cycle), words.empty() ? "" : ", label=" + dot_string(words),
                       only_orders(arrow) ? ", style=dashed" : "", arrow.in_cycle ? ", penwidth=2" : "");
  }
  return out + "}\n";
}

std::string render_mermaid(const Drawing& drawing) {
  std::string out = runs_down(drawing) ? "flowchart BT\n" : "flowchart RL\n";
  std::string styles;
  visit_clusters(
      drawing,
      [&](std::size_t number, const std::string& title) {
        out += fmt::format("  subgraph c{}[{}]\n", number, mermaid_string({title}));
      },
      [&] { out += "  end\n"; },
      [&](Vertex index) {
        const Drawing::Box& box = drawing.boxes[index];
        out += fmt::format("  n{}[{}]\n", index, mermaid_string(lines_of(box.node)));
        if (box.node.action == Action::none && !box.in_cycle && !box.is_subject) return;
        styles += fmt::format("  style n{} fill:{},color:#000,stroke:{}{}\n", index, fill_of(box.node),
                              colour_of(box.in_cycle), box.is_subject || box.in_cycle ? ",stroke-width:3px" : "");
      });
  for (std::size_t index = 0; index < drawing.arrows.size(); ++index) {
    const Drawing::Arrow& arrow = drawing.arrows[index];
    const Lines words = lines_of(arrow);
    out += fmt::format("  n{} {}{} n{}\n", arrow.dependent, only_orders(arrow) ? "-.->" : "-->",
                       words.empty() ? "" : '|' + mermaid_string(words) + '|', arrow.dependency);
    if (arrow.in_cycle) styles += fmt::format("  linkStyle {} stroke:{},stroke-width:3px\n", index, kCycleColour);
  }
  return out + styles;
}

}  // namespace tfreach::cli
