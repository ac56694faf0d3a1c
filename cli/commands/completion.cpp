#include "cli/completion.hpp"

#include "cli/command.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

// Each script hands the line back to this command, and offers files where that offers nothing.
constexpr std::string_view kBashScript = R"script(_tfreach() {
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" completion bash -- "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)
  if [[ ${#COMPREPLY[@]} -eq 1 && ${COMPREPLY[0]} == *: ]]; then compopt -o nospace 2>/dev/null; fi
  return 0
}
complete -o default -F _tfreach tfreach
)script";

constexpr std::string_view kZshScript = R"script(#compdef tfreach
_tfreach() {
  local -a found
  found=(${(f)"$(${(Q)words[1]} completion zsh -- "${(j: :)words[1,CURRENT-1]} $QIPREFIX$PREFIX" 2>/dev/null)"})
  if (( ! $#found )); then
    _files
    return
  fi
  compadd -S '' -- ${(M)found:#*:}
  compadd -- ${found:#*:}
  return 0
}
if [[ $funcstack[1] == _tfreach ]]; then _tfreach "$@"; else compdef _tfreach tfreach; fi
)script";

constexpr std::string_view kFishScript = R"script(function __tfreach_complete
    set -l line (commandline --current-process --cut-at-cursor)
    set -l found (tfreach completion fish -- "$line" 2>/dev/null)
    if set -q found[1]
        printf '%s\n' $found
    else
        __fish_complete_path (commandline --current-token --cut-at-cursor)
    end
end
complete --command tfreach --no-files --arguments '(__tfreach_complete)'
)script";

Answer run_completion(Invocation& invocation) {
  const std::string shell = invocation.texts("SHELL")[0];
  if (shell != "bash" && shell != "zsh" && shell != "fish")
    throw Error(ErrorCode::usage, "the shell must be bash, zsh or fish");
  std::string text(shell == "bash" ? kBashScript : shell == "zsh" ? kZshScript : kFishScript);
  if (const auto line = invocation.text("LINE")) {
    const auto word = invocation.text("WORD");
    text.clear();
    for (const std::string& match : word ? complete_for_bash(*line, *word) : complete(*line)) text += match + '\n';
  }
  Answer answer;
  answer.add("text", query::Cell(text));
  answer.renderers["text"] = [text] { return text; };
  return answer;
}

}  // namespace

Command completion_command() {
  return {
      .name = "completion",
      .summary = "Print a script that completes commands, options and addresses",
      .details = "Addresses and workspaces come from the store that the line or TFREACH_DB names.",
      .examples = {"source <(tfreach completion bash)",
                   "tfreach completion fish > ~/.config/fish/completions/tfreach.fish"},
      .positionals = {{"SHELL", "bash, zsh or fish"},
                      {"LINE", "For the script: print what can complete this line", Count::optional},
                      {"WORD", "For the script: the end of the line, which bash will replace", Count::optional}},
      .question = false,
      .run = run_completion,
  };
}

}  // namespace tfreach::cli
