#include "cli/help.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "cli/version.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

using Terms = std::vector<std::pair<std::string, std::string>>;

constexpr std::size_t kPageWidth = 100;
constexpr std::string_view kPurpose = "dependencies and blast radius for a Terraform estate";
constexpr std::string_view kConventions =
    "A SUBJECT is [WORKSPACE:]ADDRESS, a cloud id or a workspace. The workspace may be left out where only one "
    "matches. An address without keys means all its instances, and a module all that is in it.\n\n"
    "The exit status is 0 for an answer, 1 for an error, and 2 for findings under --detailed-exitcode. Answers go to "
    "standard output and all else to standard error. Under --json, an error is also on standard output, as "
    "`error: {code, message}`. NO_COLOR turns colour off.";

std::string replaced(std::string_view text, const Terms& replacements) {
  std::string result;
  while (!text.empty()) {
    const auto found = std::find_if(replacements.begin(), replacements.end(),
                                    [&](const auto& replacement) { return text.starts_with(replacement.first); });
    result += found == replacements.end() ? text.substr(0, 1) : found->second;
    text.remove_prefix(found == replacements.end() ? 1 : found->first.size());
  }
  return result;
}

// Breaks lines at spaces. The first line starts at column `indent`, and the others are indented to it.
std::string wrap(std::string_view text, std::size_t indent = 0) {
  std::string wrapped;
  while (true) {
    std::size_t end = std::min(text.find('\n'), text.size());
    if (end > kPageWidth - indent) end = std::min(text.rfind(' ', kPageWidth - indent), end);
    wrapped.append(text.substr(0, end)) += '\n';
    if (end + 1 >= text.size()) return wrapped;
    text.remove_prefix(end + 1);
    wrapped.append(indent, ' ');
  }
}

std::string usage_of(const Command& command) {
  std::string usage = fmt::format("tfreach {} [OPTIONS]", command.name);
  for (const Positional& positional : command.positionals) {
    const bool repeats = positional.count == Count::any || positional.count == Count::at_least_one;
    const bool optional = positional.count == Count::any || positional.count == Count::optional;
    usage += fmt::format(" {}{}{}{}", optional ? "[" : "", positional.name, repeats ? "..." : "", optional ? "]" : "");
  }
  return usage;
}

std::string joined(const std::vector<std::string>& words) { return listed(words, words.size()); }

Terms terms_of(const std::vector<Option>& options) {
  Terms terms;
  for (const Option& option : options) {
    terms.emplace_back(replaced(option.name, {{",", ", "}}) + (option.value.empty() ? "" : ' ' + option.value),
                       option.help + (option.choices.empty() ? "" : fmt::format(" ({})", joined(option.choices))));
  }
  return terms;
}

// Its positionals and its own options.
Terms terms_of(const Command& command) {
  Terms terms;
  for (const Positional& positional : command.positionals) terms.emplace_back(positional.name, positional.help);
  for (auto& term : terms_of(command.options)) terms.push_back(std::move(term));
  if (!command.formats.empty()) terms.emplace_back("--format FORMAT", joined(formats_of(command)));
  return terms;
}

std::string description_of(const Command& command) {
  return command.summary + (command.summary.ends_with('.') ? "" : ".") +
         (command.details.empty() ? "" : "\n\n" + command.details);
}

std::string text_section(std::string_view title, const Terms& terms) {
  std::size_t width = 0;
  for (const auto& term : terms) width = std::max(width, term.first.size());
  std::string section = terms.empty() ? "" : fmt::format("\n{}:\n", title);
  for (const auto& [name, meaning] : terms)
    section += fmt::format("  {}  {}", pad(name, width), wrap(meaning, width + 4));
  return section;
}

// A command that no topic names comes under the last.
std::string commands_by_topic() {
  constexpr std::size_t kNameWidth = 12;
  const std::vector<std::pair<std::string_view, std::vector<std::string_view>>> topics = {
      {"Load and look", {"discover", "ingest", "status", "show", "find"}},
      {"Follow a change", {"blast", "preview", "why", "diff", "history"}},
      {"Follow dependencies", {"dependents", "dependencies", "path", "cycles", "waves", "graph", "link"}},
      {"Check", {"lint", "moves", "conditions"}},
      {"Use SQL", {"sql", "schema"}},
      {"Serve an assistant", {"mcp"}},
      {"Maintain", {}},
  };
  std::vector<Command> left = commands();
  std::string text;
  for (const auto& [topic, names] : topics) {
    Terms terms;
    const auto add = [&](const Command& command) {
      terms.emplace_back(pad(command.name, kNameWidth), command.summary);
    };
    for (const std::string_view name : names) {
      const auto found = std::find_if(left.begin(), left.end(), [&](const Command& one) { return one.name == name; });
      if (found == left.end()) continue;
      add(*found);
      left.erase(found);
    }
    if (names.empty()) std::for_each(left.begin(), left.end(), add);
    text += text_section(topic, terms);
  }
  return text;
}

std::string markdown_table(const Terms& terms) {
  const Terms escapes = {{"|", "\\|"}, {"\n", " "}};
  std::string table = terms.empty() ? "" : "\n| Argument | Meaning |\n|---|---|\n";
  for (const auto& [name, meaning] : terms) {
    table += fmt::format("| `{}` | {} |\n", replaced(name, escapes), replaced(meaning, escapes));
  }
  return table;
}

// `\&` keeps a leading dot or apostrophe from being a request.
std::string roff(std::string_view text) {
  const Terms escapes = {{"\\", "\\e"},  {"-", "\\-"},           {"'", "\\(aq"},
                         {"`", "\\(ga"}, {"\n\n", "\n.PP\n\\&"}, {"\n", "\n\\&"}};
  return "\\&" + replaced(text, escapes) + '\n';
}

std::string roff_list(const Terms& terms) {
  std::string list;
  for (const auto& [name, meaning] : terms) list += fmt::format(".TP\n.B {}{}", roff(name), roff(meaning));
  return list;
}

}  // namespace

std::string long_name(const Option& option) { return option.name.substr(option.name.find("--")); }

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  for (Option option : global_options()) {
    const bool declared = std::any_of(command.options.begin(), command.options.end(),
                                      [&](const Option& own) { return long_name(own) == option.name; });
    if (declared || (!command.question && (option.name == "--at" || option.name == "--show-sql"))) continue;
    if (option.name == "--format") option = {option.name, option.value, "How to print the answer", formats_of(command)};
    options.push_back(std::move(option));
  }
  return options;
}

std::vector<std::string> formats_of(const Command& command) {
  std::vector<std::string> formats = {"text", "json", "csv"};
  formats.insert(formats.end(), command.formats.begin(), command.formats.end());
  return formats;
}

std::string general_help() {
  Terms options = terms_of(global_options());
  options.insert(options.end(),
                 {{"-h, --help", "Print this help, or a command's"}, {"--version", "Print the version"}});
  return fmt::format(
      "tfreach: {}.\n\nUsage: tfreach COMMAND [OPTIONS]\n{}{}\n{}\nExample:\n"
      "  tfreach ingest exports && tfreach blast network:aws_vpc.main\n",
      kPurpose, commands_by_topic(), text_section("Options, anywhere on the line", options), wrap(kConventions));
}

std::string help_of(const Command& command) {
  Terms positionals;
  for (const Positional& positional : command.positionals) positionals.emplace_back(positional.name, positional.help);
  std::string help =
      fmt::format("{}\nUsage: {}\n{}{}\nExample{}:\n", wrap(description_of(command)), usage_of(command),
                  text_section("Arguments", positionals), text_section("Options", terms_of(options_of(command))),
                  command.examples.size() == 1 ? "" : "s");
  for (const std::string& example : command.examples) help += fmt::format("  {}\n", example);
  return help;
}

std::string markdown_manual() {
  std::string page =
      "# Commands\n\n<!-- Made by scripts/docs. Edit cli/commands/ instead. -->\n\n"
      "| Command | Purpose |\n|---|---|\n";
  for (const Command& command : commands())
    page += fmt::format("| [`{0}`](#{0}) | {1} |\n", command.name, command.summary);
  page += fmt::format("\n{}\nThese options go anywhere on the line:\n{}", wrap(kConventions),
                      markdown_table(terms_of(global_options())));
  for (const Command& command : commands()) {
    page += fmt::format("\n## {}\n\n`{}`\n\n{}{}\n```sh\n", command.name, usage_of(command),
                        wrap(description_of(command)), markdown_table(terms_of(command)));
    for (const std::string& example : command.examples) page += example + '\n';
    page += "```\n";
  }
  return page;
}

std::string man_page() {
  std::string page = fmt::format(
      ".TH TFREACH 1 \"\" \"tfreach {}\"\n.SH NAME\ntfreach \\- {}\n.SH SYNOPSIS\n.B tfreach\nCOMMAND [OPTIONS]\n"
      ".SH DESCRIPTION\n{}.SH OPTIONS\n{}.SH COMMANDS\n",
      version, kPurpose, roff(kConventions), roff_list(terms_of(global_options())));
  for (const Command& command : commands()) {
    page += fmt::format(".SS {}{}{}.PP\n.RS\n.nf\n", roff(usage_of(command)), roff(description_of(command)),
                        roff_list(terms_of(command)));
    for (const std::string& example : command.examples) page += roff(example);
    page += ".fi\n.RE\n";
  }
  return page;
}

}  // namespace tfreach::cli
