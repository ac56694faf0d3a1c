// The only file that includes CLI11, which takes longer to compile than all the commands together.
#include "cli/arguments.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "cli/help.hpp"
#include "cli/version.hpp"
#include "query/nearest.hpp"
#include "schema/ascii.hpp"
#include "schema/error.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

bool has(const std::vector<std::string>& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

Error misuse(const Command& command, std::string_view problem) {
  return Error(ErrorCode::usage, fmt::format("{}. See `tfreach {} --help`.", problem, command.name));
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& names) {
  const std::vector<std::size_t> matches = query::nearest(word, names);
  return matches.empty() ? "" : fmt::format(" (did you mean {}?)", names[matches[0]]);
}

Error no_such_command(const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) names.push_back(command.name);
  return Error(ErrorCode::usage,
               fmt::format("{} is not a command{}. See `tfreach --help`.", name, did_you_mean(name, names)));
}

std::string help_for(const std::string& name) {
  if (const Command* command = look_up_command(name)) return help_of(*command);
  throw no_such_command(name);
}

// CLI11 would take some plain words for syntax of its own: `[a,b]` for a list, `++` for the end of a command, and SQL
// that starts with a `--comment` for an option. Those pass through it behind a byte that no argument can hold.
constexpr char kLiteral = '\0';

bool needs_protection(std::string_view word) {
  const bool has_space = word.substr(0, word.find('=')).find_first_of(" \t\n") != std::string_view::npos;
  return word.starts_with('[') || word == "++" || (word.starts_with('-') && has_space);
}

std::string unprotected(std::string word) { return word.starts_with(kLiteral) ? word.substr(1) : std::move(word); }

CLI::Validator choice_of(const Command& command, const Option& option) {
  std::vector<std::string> accepted = option.choices;
  if (option.name == "--format") accepted.emplace_back("table");  // another word for text
  const auto check = [&command, option, is_member = CLI::IsMember(accepted)](std::string& value) -> std::string {
    if (is_member(value).empty()) return "";
    throw misuse(command, fmt::format("{} takes {}, not \"{}\"", long_name(option),
                                      listed(option.choices, option.choices.size()), value));
  };
  return {check, ""};
}

void declare(const Command& command, CLI::App& parser) {
  for (const Option& option : options_of(command)) {
    CLI::Option* declared = option.value.empty() ? parser.add_flag(option.name)->disable_flag_override()
                                                 : parser.add_option(option.name)->transform(unprotected);
    // Only the last --format counts, so the others are not checked.
    const bool last_only = option.name == "--format";
    declared->multi_option_policy(last_only ? CLI::MultiOptionPolicy::TakeLast : CLI::MultiOptionPolicy::TakeAll);
    if (!option.choices.empty()) declared->check(choice_of(command, option).application_index(last_only ? 0 : -1));
  }
  for (const Positional& positional : command.positionals) {
    CLI::Option* declared = parser.add_option(positional.name)->transform(unprotected);
    declared->required(positional.count == Count::one || positional.count == Count::at_least_one);
    if (positional.count == Count::any || positional.count == Count::at_least_one)
      declared->expected(0, -1)->allow_extra_args();
  }
}

void refuse_extras(const Command& command, const std::vector<std::string>& extras) {
  if (extras.empty()) return;
  const std::string name = extras[0].substr(0, extras[0].find('='));
  if (name.size() < 2 || name[0] != '-') {
    throw misuse(command, fmt::format("the argument {} was not expected", unprotected(extras[0])));
  }
  std::vector<std::string> names;
  for (const Option& option : options_of(command)) names.push_back(long_name(option));
  // Without its dashes, which would make every short name look near.
  const std::string_view bare = std::string_view(name).substr(std::min(name.find_first_not_of('-'), name.size()));
  throw misuse(command, fmt::format("{} has no option {}{}", command.name, name, did_you_mean(bare, names)));
}

// The words start with the command's name.
Request parse_command(std::vector<std::string> words) {
  Request request;
  CLI::App program;
  program.set_help_flag();
  program.allow_extras();
  for (const Command& command : commands()) {
    CLI::App* parser = program.add_subcommand(command.name);
    // Only the command that is met declares its options, since all of them would slow every start.
    parser->preparse_callback([&request, &command, parser](std::size_t /*words_left*/) {
      request.command = &command;
      declare(command, *parser);
    });
  }
  program.require_subcommand(0, 1)->prefix_command();  // no search for a command after a word that is none
  std::reverse(words.begin(), words.end());
  std::string problem;
  try {
    program.parse(words);
  } catch (const CLI::ArgumentMismatch& failure) {
    // CLI11 starts the message with the option's name.
    const std::string_view message = failure.what();
    const std::string_view name = message.substr(0, message.find_first_of(": "));
    problem = fmt::format(fmt::runtime(name.starts_with('-') ? "{} needs a value" : "--{} takes no value"), name);
  } catch (const CLI::ParseError& failure) {
    problem = failure.what();
  }
  if (request.command == nullptr) throw no_such_command(unprotected(program.remaining().at(0)));
  const Command& command = *request.command;
  const CLI::App& parser = *program.get_subcommand(command.name);
  refuse_extras(command, parser.remaining());  // a misspelt option is the likelier cause of any other problem
  if (!problem.empty()) throw misuse(command, problem);

  Invocation& invocation = request.invocation;
  for (const CLI::Option* option : parser.get_options()) invocation.values[option->get_name()] = option->results();
  if (invocation.flag("--json") && invocation.format() != "json") throw misuse(command, "--json and --format disagree");
  return request;
}

// Nothing unless the validator accepts the text.
std::optional<std::int64_t> validated_number(std::string text, const CLI::Validator& validator) {
  // CLI11 would read 010 as octal.
  while (text.size() > 1 && text[0] == '0' && is_digit(text[1])) text.erase(0, 1);
  try {
    return validator(text).empty() ? std::optional(std::strtoll(text.c_str(), nullptr, 0)) : std::nullopt;
  } catch (const CLI::ValidationError&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<std::int64_t> Invocation::number(const std::string& name, std::int64_t least) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  if (const auto value = validated_number(*given, CLI::Range(least, INT64_MAX))) return value;
  throw Error(ErrorCode::usage, fmt::format("{} needs a whole number of {} or more, not \"{}\"", name, least, *given));
}

std::optional<std::size_t> Invocation::size(const std::string& name) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const CLI::Validator is_size = CLI::AsSizeValue(/*kb_is_1000=*/false) & CLI::Range(std::int64_t{1}, INT64_MAX);
  if (const auto bytes = validated_number(*given, is_size)) return static_cast<std::size_t>(*bytes);
  throw Error(ErrorCode::usage, fmt::format("{} takes a number of bytes, or one with K, M or G, such as 2G", name));
}

std::optional<Duration> Invocation::duration(const std::string& name) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  constexpr double kLongest = 365 * 24 * 3600e3;
  const char* end = given->data() + given->size();
  double number = 0;
  const std::string_view unit(std::from_chars(given->data(), end, number, std::chars_format::fixed).ptr, end);
  const double milliseconds = unit.empty() || unit == "s" ? number * 1000
                              : unit == "ms"              ? number
                                                          : static_cast<double>(parse_duration(*given).value_or(0));
  if (milliseconds > 0) return static_cast<Duration>(std::ceil(std::min(milliseconds, kLongest)));
  throw Error(ErrorCode::usage,
              fmt::format("{} takes a time above zero, such as 5s, 500ms or 2m, not \"{}\"", name, *given));
}

bool asks_for_json(const std::vector<std::string>& words) {
  bool is_last_format = false;
  for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
    if (words[i] == "--json") return true;
    if (words[i] == "--format" && i + 1 < words.size()) is_last_format = words[i + 1] == "json";
    if (words[i].starts_with("--format=")) is_last_format = words[i] == "--format=json";
  }
  return is_last_format;
}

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
    throw Error(ErrorCode::usage, "a command is required. `tfreach --help` lists them.");
  }
  if (words[position] == "help") {
    return {.text = position + 1 < words.size() ? help_for(words[position + 1]) : general_help()};
  }
  if (wants_help) return {.text = help_for(words[position])};

  // Options may stand before the command's name, and CLI11 wants them after it.
  const auto name = words.begin() + static_cast<std::ptrdiff_t>(position);
  std::rotate(words.begin(), name, name + 1);
  for (std::string& word : words) {
    if (needs_protection(word)) word.insert(0, 1, kLiteral);
  }
  for (const std::string& word : literal) words.push_back(kLiteral + word);
  return parse_command(std::move(words));
}

}  // namespace tfreach::cli
