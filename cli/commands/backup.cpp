#include "store/backup.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"

namespace tfreach::cli {
namespace {

Answer run_backup(Invocation& invocation) {
  const std::string file = invocation.texts("FILE")[0];
  const std::int64_t bytes = store::backup(invocation.db(), file);
  Answer answer;
  answer.add("file", query::Cell(file)).add("bytes", query::Cell(bytes));
  answer.renderers["text"] = [=] { return fmt::format("Wrote {} ({} bytes).\n", printable(file), bytes); };
  return answer;
}

}  // namespace

Command backup_command() {
  return {
      .name = "backup",
      .summary = "Write a consistent copy of the store as a single file",
      .details =
          "It is safe during an ingest. The copy has mode 0600 and needs no side files, so it suits a laptop, a "
          "read-only mount or Datasette. It is checked before it takes the place of an earlier one, so a damaged store "
          "is an error.",
      .examples = {"tfreach backup incident.db"},
      .positionals = {{"FILE", "Where to write. An earlier backup is replaced, and any other file is left alone"}},
      .question = false,
      .run = run_backup,
  };
}

}  // namespace tfreach::cli
