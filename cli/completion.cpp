#include "cli/completion.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "cli/arguments.hpp"
#include "cli/help.hpp"
#include "cli/terminal.hpp"
#include "query/completion.sql.hpp"
#include "query/schema.hpp"
#include "query/term_completion.sql.hpp"

namespace tfreach::cli {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kSpecialInDoubleQuotes = "\"\\$`";

struct ShellLine {
  Words words{""};  // the last is the one being typed
  char open_quote = 0;
};

ShellLine split(std::string_view text) {
  ShellLine line;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char byte = text[i];
    if (byte == '\\' && line.open_quote != '\'') {
      if (i + 1 == text.size()) break;
      const bool escapes = line.open_quote == 0 || kSpecialInDoubleQuotes.find(text[i + 1]) != std::string_view::npos;
      line.words.back() += text[escapes ? ++i : i];
    } else if (line.open_quote != 0 ? byte == line.open_quote : byte == '"' || byte == '\'') {
      line.open_quote = line.open_quote != 0 ? '\0' : byte;
    } else if (line.open_quote != 0 || std::isspace(static_cast<unsigned char>(byte)) == 0) {
      line.words.back() += byte;
    } else if (!line.words.back().empty()) {
      line.words.emplace_back();
    }
  }
  return line;
}

// The text as it is typed after that quote, or after none.
std::string quote_for(char open_quote, std::string_view text) {
  std::string quoted;
  for (const char byte : text) {
    if (open_quote == '\'') {
      quoted += byte == '\'' ? "'\\''" : std::string(1, byte);
    } else if (open_quote == '"' && byte == '!') {
      quoted += "\"\\!\"";
    } else {
      const std::string_view special = open_quote == '"' ? kSpecialInDoubleQuotes : " \"\\$`'!#&()*;<>?[]^{|}~";
      quoted.append(special.find(byte) == std::string_view::npos ? "" : "\\") += byte;
    }
  }
  return quoted;
}

Words from_store(const std::string& kind, const std::string& prefix, Invocation& invocation) {
  try {
    if (kind == "SUBJECT" || kind == "FROM" || kind == "TO") {
      return invocation.session().look_up(embedded::completion_sql, {{"prefix", prefix}}).texts("text");
    }
    if (kind == "TERM" && !prefix.empty()) {
      return invocation.session().look_up(embedded::term_completion_sql, {{"prefix", prefix}}).texts("value");
    }
    if (kind == "WORKSPACE")
      return invocation.session().look_up("SELECT name FROM workspace ORDER BY name").texts("name");
    Words names;
    if (kind != "VIEW") return names;
    for (const auto& view : query::documented_views(invocation.session())) names.push_back(view.name);
    return names;
  } catch (const std::runtime_error&) {
    return {};  // a missing store is no reason to interrupt typing
  }
}

// Notes --db among the words that are finished, and returns the option that still lacks its value, if any.
const Option* read_words(const Words& words, const std::vector<Option>& options, Invocation& invocation,
                         Words& positionals) {
  const Option* waiting = nullptr;
  for (const std::string& word : words) {
    if (waiting != nullptr) {
      const char* home = std::getenv("HOME");
      invocation.values[long_name(*waiting)] = {word.starts_with("~/") && home != nullptr ? home + word.substr(1)
                                                                                          : word};
      waiting = nullptr;
    } else if (word.starts_with("--db=")) {
      invocation.values["--db"] = {word.substr(word.find('=') + 1)};
    } else if (!word.starts_with('-')) {
      positionals.push_back(word);
    } else {
      const auto found = std::find_if(options.begin(), options.end(), [&](const Option& option) {
        return long_name(option) == word || option.name.starts_with(word + ',');
      });
      if (found != options.end() && !found->value.empty()) waiting = &*found;
    }
  }
  return waiting;
}

Words candidates(const Words& before, const std::string& prefix) {
  const std::size_t position = command_position(before);
  const Command* command = position < before.size() ? look_up_command(before[position]) : nullptr;
  const std::vector<Option> options = command != nullptr ? options_of(*command) : global_options();
  Invocation invocation;
  Words positionals;
  if (const Option* waiting = read_words(before, options, invocation, positionals)) {
    return waiting->choices.empty() ? from_store(waiting->value, prefix, invocation) : waiting->choices;
  }

  Words names;
  if (prefix.starts_with('-')) {
    for (const Option& option : options) names.push_back(long_name(option));
    names.emplace_back("--help");
  } else if (command == nullptr) {
    for (const Command& one : commands()) names.push_back(one.name);
  } else if (!command->positionals.empty()) {
    // The command's name counts among the positionals, unless an option before it took that as its value.
    const std::size_t index = std::clamp<std::size_t>(positionals.size(), 1, command->positionals.size()) - 1;
    const std::string& kind = command->positionals[index].name;
    names = kind == "SHELL" ? Words{"bash", "fish", "zsh"} : from_store(kind, prefix, invocation);
  }
  return names;
}

}  // namespace

Words complete(std::string_view line) {
  const Words words = split(line).words;
  if (words.size() < 2) return {};
  Words matches = candidates({words.begin() + 1, words.end() - 1}, words.back());
  std::erase_if(
      matches, [&](const std::string& match) { return !match.starts_with(words.back()) || printable(match) != match; });
  return matches;
}

Words complete_for_bash(std::string_view line, std::string_view word) {
  if (!line.ends_with(word)) return {};
  const ShellLine kept = split(line.substr(0, line.size() - word.size()));
  Words matches = complete(line);
  for (std::string& match : matches) {
    match = quote_for(kept.open_quote, match.substr(std::min(kept.words.back().size(), match.size())));
  }
  return matches;
}

}  // namespace tfreach::cli
