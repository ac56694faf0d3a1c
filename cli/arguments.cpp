// The only file that includes CLI11, which takes longer to compile than all the commands together.
#include "cli/arguments.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "cli/help.hpp"
#include "cli/version.hpp"
#include "query/nearest.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

bool has(const std::vector<std::string>& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

Error misuse(const Command& command, std::string_view problem) {
  return Error(fmt::format("{}. See `tfreach {} --help`.", problem, command.name));
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& names) {
  const std::vector<std::size_t> matches = query::nearest(word, names);
  return matches.empty() ? "" : fmt::format(" (did you mean {}?)", names[matches[0]]);
}

const Command& command_named(const std::string& name) {
  if (const Command* command = look_up_command(name)) return *command;
  std::vector<std::string> names;
  for (const Command& command : commands()) names.push_back(command.name);
  throw Error(fmt::format("{} is not a command{}. See `tfreach --help`.", name, did_you_mean(name, names)));
}

// CLI11 gets the options only. It would split a positional that looks like a list, `[a,b]`, and take SQL that starts
// with a comment for an option.
std::vector<std::string> read_options(const Command& command, std::vector<std::string> words, Invocation& invocation) {
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  const std::vector<Option> options = options_of(command);
  for (const Option& option : options) {
    CLI::Option* declared = option.value.empty() ? parser.add_flag(option.name)->disable_flag_override()
                                                 : parser.add_option(option.name)->allow_extra_args(false);
    declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  std::reverse(words.begin(), words.end());
  try {
    parser.parse(words);
  } catch (const CLI::ArgumentMismatch& failure) {
    // CLI11 starts the message with the option's name.
    const std::string_view message = failure.what();
    const std::string_view name = message.substr(0, message.find_first_of(": "));
    throw misuse(command,
                 fmt::format(fmt::runtime(name.starts_with('-') ? "{} needs a value" : "--{} takes no value"), name));
  } catch (const CLI::ParseError& failure) {
    throw misuse(command, failure.what());
  }
  for (const Option& option : options)
    invocation.values[long_name(option)] = parser.get_option(long_name(option))->results();
  return parser.remaining();
}

void assign_positionals(const Command& command, const std::vector<std::string>& words, Invocation& invocation) {
  auto word = words.begin();
  for (const Positional& positional : command.positionals) {
    const bool required = positional.count == Count::one || positional.count == Count::at_least_one;
    const bool repeats = positional.count == Count::any || positional.count == Count::at_least_one;
    if (word == words.end() && required) throw misuse(command, positional.name + " is required");
    const auto end = repeats || word == words.end() ? words.end() : word + 1;
    invocation.values[positional.name].assign(word, end);
    word = end;
  }
  if (word != words.end()) throw misuse(command, fmt::format("the argument {} was not expected", *word));
}

void refuse_unknown_options(const Command& command, const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    const std::string name = word.substr(0, word.find('='));
    if (name.size() < 2 || name[0] != '-' || name.find_first_of(" \t\n") != std::string::npos) continue;
    std::vector<std::string> names;
    for (const Option& option : options_of(command)) names.push_back(long_name(option));
    // Without its dashes, which would make every short name look near.
    const std::string_view bare = std::string_view(name).substr(std::min(name.find_first_not_of('-'), name.size()));
    throw misuse(command, fmt::format("{} has no option {}{}", command.name, name, did_you_mean(bare, names)));
  }
}

void check_choices(const Command& command, const Invocation& invocation) {
  for (const Option& option : options_of(command)) {
    const std::string name = long_name(option);
    for (const std::string& value : name == "--format" ? std::vector{invocation.format()} : invocation.texts(name)) {
      if (option.choices.empty() || has(option.choices, value)) continue;
      throw misuse(command,
                   fmt::format("{} takes {}, not \"{}\"", name, CLI::detail::join(option.choices, ", "), value));
    }
  }
  if (invocation.flag("--json") && invocation.format() != "json") throw misuse(command, "--json and --format disagree");
}

}  // namespace

const Command* look_up_command(std::string_view name) {
  const auto found =
      std::find_if(commands().begin(), commands().end(), [&](const Command& one) { return one.name == name; });
  return found == commands().end() ? nullptr : &*found;
}

std::size_t command_position(const std::vector<std::string>& words) {
  std::size_t position = 0;
  for (; position < words.size() && words[position].starts_with('-'); ++position) {
    const auto takes_value = [&](const Option& option) {
      return option.name == words[position] && !option.value.empty();
    };
    if (std::any_of(global_options().begin(), global_options().end(), takes_value)) ++position;
  }
  return position;
}

Request parse_arguments(std::vector<std::string> words) {
  const auto dashes = std::find(words.begin(), words.end(), "--");
  const std::vector<std::string> literal(dashes == words.end() ? dashes : dashes + 1, words.end());
  words.erase(dashes, words.end());

  if (has(words, "--version")) return {.text = fmt::format("tfreach {}\n", version)};
  const bool wants_help = has(words, "--help") || has(words, "-h");
  const std::size_t position = command_position(words);
  if (position >= words.size()) {
    if (wants_help) return {.text = general_help()};
    throw Error("a command is required. `tfreach --help` lists them.");
  }
  if (words[position] == "help") {
    return {.text = position + 1 < words.size() ? help_of(command_named(words[position + 1])) : general_help()};
  }
  const Command& command = command_named(words[position]);
  if (wants_help) return {.text = help_of(command)};

  Request request{.command = &command};
  words.erase(words.begin() + static_cast<std::ptrdiff_t>(position));
  std::vector<std::string> positionals = read_options(command, std::move(words), request.invocation);
  refuse_unknown_options(command, positionals);
  positionals.insert(positionals.end(), literal.begin(), literal.end());
  assign_positionals(command, positionals, request.invocation);
  check_choices(command, request.invocation);
  return request;
}

}  // namespace tfreach::cli
