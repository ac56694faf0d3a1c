#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/read/discovery/discovery.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::fuzz {

// Each target defines this.
void run(std::string_view input);

// Aborts unless the condition holds, which libFuzzer reports as a finding.
void require(bool holds, const char* what);

// One input can stand for several files, with a zero byte between them.
std::vector<std::string_view> split_files(std::string_view input);

// Each text as an export of the kind that its content shows. Those of no such kind are left out.
std::vector<ingest::InputFile> as_exports(const std::vector<std::string_view>& texts);

// Runs all of an ingest but the store, and checks the snapshot. Nothing if the workspace is refused.
std::optional<Snapshot> read(const ingest::WorkspaceFiles& files);

// Writes a file, in a folder that goes when the fuzzer ends. Gives that folder.
std::string write_file(const std::string& path, std::string_view text);

// Writes the files of the input under these paths, and reads each workspace that the checkout then defines.
void read_checkout(std::string_view input, const std::vector<std::string>& paths);

}  // namespace tfreach::fuzz
