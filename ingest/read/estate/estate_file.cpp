#include "ingest/read/estate/estate_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "ingest/language/text/paths.hpp"
#include "ingest/read/estate/root_backend.hpp"
#include "ingest/read/source/constants.hpp"
#include "ingest/workspace/source_file.hpp"
#include "schema/quoting.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kStepsForStatedValue = 100'000;

Value stated_value(const hcl::Attribute& attribute) {
  std::size_t steps = kStepsForStatedValue;
  return constant_value(*attribute.expr, steps).value_or(Value());
}

std::string stated_text(const hcl::Attribute& attribute) {
  const Value value = stated_value(attribute);
  if (!value.is(Value::Kind::string)) {
    refuse_estate_file(attribute.range.line,
                       fmt::format("`{0}` must be a string, as in {0} = \"...\"", attribute.name));
  }
  return value.text();
}

std::vector<std::string> stated_texts(const hcl::Attribute& attribute) {
  const Value value = stated_value(attribute);
  const auto is_text = [](const Value& item) { return item.is(Value::Kind::string) && !item.text().empty(); };
  if (!value.is_sequence() || !std::ranges::all_of(value.items(), is_text)) {
    refuse_estate_file(attribute.range.line,
                       fmt::format("`{0}` must be a list of paths, as in {0} = [\"...\"]", attribute.name));
  }
  std::vector<std::string> texts;
  for (const Value& item : value.items()) texts.push_back(item.text());
  return texts;
}

[[noreturn]] void refuse_key(int line, const std::string& name, std::string_view known) {
  refuse_estate_file(line, fmt::format("`{}` is not known here. Write {}", name, known));
}

const std::string& label_of_block(const hcl::Block& block, std::string_view meaning) {
  if (block.labels.size() != 1 || block.labels.front().empty()) {
    refuse_estate_file(block.range.line, fmt::format("the block needs one label: {} \"{}\" {{", block.type, meaning));
  }
  return block.labels.front();
}

StatedInput read_stated_input(const hcl::Block& block) {
  constexpr std::string_view kKeys = "`workspace` and `output`";
  StatedInput input{.variable = label_of_block(block, "VARIABLE"), .place = {kEstateFile, block.range.line}};
  for (const hcl::Block& inner : block.body.blocks) refuse_key(inner.range.line, inner.type, kKeys);
  for (const hcl::Attribute& attribute : block.body.attributes) {
    if (attribute.name != "workspace" && attribute.name != "output")
      refuse_key(attribute.range.line, attribute.name, kKeys);
    (attribute.name == "workspace" ? input.workspace : input.output) = stated_text(attribute);
  }
  if (input.workspace.empty() || input.output.empty()) {
    refuse_estate_file(block.range.line, fmt::format("an `input` needs both {}", kKeys));
  }
  return input;
}

StatedWorkspace read_stated_workspace(const hcl::Block& block, const FileTree& tree) {
  constexpr std::string_view kKeys =
      "`root`, `state`, `backend_config`, `var_files`, `cli_workspace`, `owner` or an `input` block";
  DefinedWorkspace stated{.name = label_of_block(block, "NAME")};
  const std::map<std::string, std::string*> texts{{"root", &stated.root},
                                                  {"state", &stated.state},
                                                  {"cli_workspace", &stated.cli_workspace},
                                                  {"owner", &stated.owner}};
  for (const hcl::Attribute& attribute : block.body.attributes) {
    const std::string& key = attribute.name;
    if (texts.contains(key)) {
      *texts.at(key) = stated_text(attribute);
    } else if (key == "backend_config" || key == "var_files") {
      (key == "var_files" ? stated.var_files : stated.backend_config) = stated_texts(attribute);
    } else {
      refuse_key(attribute.range.line, key, kKeys);
    }
    if (key == "root" && (stated.root = tree.directory_at(stated.root)).empty()) {
      refuse_estate_file(attribute.range.line, "`root` names no directory of the checkout. Give its path from the top");
    }
    if (key == "state" && stated.state.find("://") != std::string::npos) {
      refuse_estate_file(attribute.range.line, "`state` is a path in a copy of the bucket, so leave out the bucket");
    }
    stated.stated.insert(key);
  }
  if (!stated.state.empty()) stated.state = text::clean_path(stated.state);
  for (const hcl::Block& inner : block.body.blocks) {
    if (inner.type != "input") refuse_key(inner.range.line, inner.type, kKeys);
    StatedInput input = read_stated_input(inner);
    if (std::ranges::count(stated.inputs, input.variable, &StatedInput::variable) > 0) {
      refuse_estate_file(inner.range.line, fmt::format("the input \"{}\" is there twice. Remove one", input.variable));
    }
    stated.inputs.push_back(std::move(input));
  }
  return {std::move(stated), block.range.line};
}

std::string quoted_list(std::vector<std::string> texts) {
  std::ranges::transform(texts, texts.begin(), quote_hcl);
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::string write_workspace(const DefinedWorkspace& workspace) {
  std::string text;
  for (std::string evidence : workspace.evidence) {
    std::ranges::replace(evidence, '\n', ' ');
    text += (text.empty() ? "# " : "; ") + evidence;
  }
  text += fmt::format("\nworkspace {} {{\n", quote_hcl(workspace.name));
  std::vector<std::pair<std::string, std::string>> lines{{"root", quote_hcl(workspace.root)},
                                                         {"state", quote_hcl(workspace.state)},
                                                         {"backend_config", quoted_list(workspace.backend_config)},
                                                         {"var_files", quoted_list(workspace.var_files)},
                                                         {"cli_workspace", quote_hcl(workspace.cli_workspace)},
                                                         {"owner", quote_hcl(workspace.owner)}};
  std::erase_if(lines, [&](const auto& line) {
    return (line.second == "\"\"" || line.second == "[]") && !workspace.stated.contains(line.first);
  });
  std::size_t width = 0;
  for (const auto& [key, value] : lines) width = std::max(width, key.size());
  for (const auto& [key, value] : lines) text += fmt::format("  {:{}} = {}\n", key, width, value);
  for (const StatedInput& input : workspace.inputs) {
    text += fmt::format("\n  input {} {{\n    workspace = {}\n    output    = {}\n  }}\n", quote_hcl(input.variable),
                        quote_hcl(input.workspace), quote_hcl(input.output));
  }
  return text + "}\n";
}

}  // namespace

EstateFile read_estate_file(const FileTree& tree) {
  constexpr std::string_view kKeys = "`ignore = [...]` or a `workspace` block";
  if (!tree.has_file(kEstateFile)) return {};
  hcl::Body body;
  try {
    body = read_settings_body(tree, kEstateFile);
  } catch (const SourceError& error) {
    throw Error(ErrorCode::input, error.what());  // it stops the command, and not one workspace
  }
  EstateFile file;
  for (const hcl::Attribute& attribute : body.attributes) {
    if (attribute.name != "ignore") refuse_key(attribute.range.line, attribute.name, kKeys);
    file.ignored = stated_texts(attribute);
  }
  std::map<std::string, int> lines;
  for (const hcl::Block& block : body.blocks) {
    if (block.type != "workspace") refuse_key(block.range.line, block.type, kKeys);
    file.workspaces.push_back(read_stated_workspace(block, tree));
    if (const auto [first, is_new] = lines.emplace(block.labels.front(), block.range.line); !is_new) {
      refuse_estate_file(block.range.line, fmt::format("the workspace \"{}\" is also on line {}. Join the two blocks",
                                                       first->first, first->second));
    }
  }
  return file;
}

std::string write_estate_file(const Estate& estate) {
  std::string text = estate.ignored.empty() ? "" : fmt::format("ignore = {}\n", quoted_list(estate.ignored));
  for (const DefinedWorkspace& workspace : estate.workspaces) {
    text += (text.empty() ? "" : "\n") + write_workspace(workspace);
  }
  return text;
}

void refuse_estate_file(int line, const std::string& message) {
  throw Error(ErrorCode::input, fmt::format("{}:{}: {}", kEstateFile, line, message));
}

}  // namespace tfreach::ingest
