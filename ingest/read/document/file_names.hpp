#pragma once

#include <initializer_list>
#include <string_view>

#include "ingest/read/document/kind.hpp"

// What a file's name suggests. Each function takes a name without its directory.
namespace tfreach::ingest {

bool ends_with_any(std::string_view name, std::initializer_list<std::string_view> endings);

std::string_view uncompressed(std::string_view name);  // without `.gz` or `.zst`

// Without `.gz`, the extension, and a second one that tells the kind: `prod` for `prod.plan.json.gz`.
std::string_view stem_of(std::string_view name);

// Whether the stem only tells the kind, as `plan` and `terraform` do, and so names no workspace.
bool is_generic_stem(std::string_view stem);

struct NameHint {
  DocumentKind kind = DocumentKind::unknown;
  bool strong = false;  // it can hardly be anything else: `plan.json`, but not `backup-plan.json`
};

NameHint hint_of(std::string_view name);

// Whether it is prose or code, in which a document is an example.
bool is_prose_or_code(std::string_view name);

bool is_json_name(std::string_view name);
bool is_unit_file(std::string_view name);  // the configuration of a Terragrunt unit

// Whether a search for exports leaves out a file, or a directory, of this name.
bool is_passed_over(std::string_view name);
bool is_skipped_directory(std::string_view name);

}  // namespace tfreach::ingest
