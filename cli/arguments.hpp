#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace tfreach::cli {

// What a command line asks for: a command to run, or else a text to print, such as help.
struct Request {
  const Command* command = nullptr;
  Invocation invocation;
  std::string text;
};

// The words are without the program's name. Throws an Error for a line that is wrong.
Request parse_arguments(std::vector<std::string> words);

// Whether the words ask for JSON, even if they are wrong otherwise.
bool asks_for_json(const std::vector<std::string>& words);

// Where the command's name stands among the words, after any global options; past the end if there is none.
std::size_t command_position(const std::vector<std::string>& words);

const Command* look_up_command(std::string_view name);

}  // namespace tfreach::cli
