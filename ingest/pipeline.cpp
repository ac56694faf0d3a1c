#include "ingest/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ingest/analysis/analyse.hpp"
#include "ingest/analysis/secrets/excerpt.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

// An imported catalogue is an input of every workspace.
std::string digest_with_imports(InputDigest digest, const ProviderFacts& facts) {
  if (facts.imported() != 0) digest.add(std::to_string(facts.digest_of_imports()));
  return digest.text();
}

}  // namespace

Reading read_unless_known(const WorkspaceFiles& files, const ReadOptions& options, const ProviderFacts& facts,
                          const std::string& known_digest, std::vector<std::string>& notices) {
  const auto is_pipe = [](const InputFile& file) { return file.content != nullptr; };
  if (!known_digest.empty() && std::none_of(files.exports.begin(), files.exports.end(), is_pipe)) {
    std::vector<std::string> noticed;
    const InputDigest digest = digest_inputs(files, options, known_digest, noticed);
    if (digest_with_imports(digest, facts) == known_digest) {
      notices.insert(notices.end(), noticed.begin(), noticed.end());
      return {std::nullopt, known_digest, digest.timestamp()};
    }
  }
  try {
    const Inputs inputs = read_inputs(files, options, notices);
    Snapshot snapshot = analyse(inputs.workspace, facts, options.kept, options.masked_earlier);
    return {std::move(snapshot), digest_with_imports(inputs.digest(), facts), inputs.workspace.captured_at};
  } catch (const SourceError& error) {
    // It fails a workspace only when the source is the only input, so no plan or state has marked a secret.
    throw WorkspaceError(with_excerpt(error.what(), error.line().get(), SecretValues()));
  }
}

Snapshot read_workspace(const WorkspaceFiles& files, const ReadOptions& options, std::vector<std::string>& notices) {
  static const ProviderFacts kBuiltIn;  // a fuzzer calls this many times
  return *read_unless_known(files, options, kBuiltIn, "", notices).snapshot;
}

Snapshot read_workspace(const std::vector<std::string>& paths, const ReadOptions& options, const ProviderFacts& facts,
                        std::vector<std::string>& notices) {
  const Discovery found = discover(paths, {.max_size = options.max_size});
  if (found.workspaces.size() != 1) {
    throw Error(ErrorCode::input, fmt::format("{}: expected the exports of one workspace, and found {}",
                                              paths.empty() ? "" : paths.front(), found.workspaces.size()));
  }
  return *read_unless_known(found.workspaces.front(), options, facts, "", notices).snapshot;
}

}  // namespace tfreach::ingest
