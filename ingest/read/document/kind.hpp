#pragma once

#include <string_view>

#include "ingest/read/document/outline.hpp"

namespace tfreach::ingest {

enum class DocumentKind {
  plan,
  state,
  raw_state,
  graph,
  unit_graph,  // Terragrunt's `dag graph`, whose nodes are directories
  saved_plan,
  fragment,  // starts like a plan or a state, and ends before it tells which

  // What Terraform or Terragrunt prints or writes, but is no export.
  event_stream,
  validation,
  provider_schemas,
  bare_configuration,
  encrypted,
  remote_plan,
  backend_settings,
  plan_text,
  mermaid,

  archive,
  empty,
  unknown,
};

inline bool is_export(DocumentKind kind) { return kind <= DocumentKind::fragment; }

// A plan or a state that only Terraform or OpenTofu can open.
inline bool is_sealed(DocumentKind kind) {
  return kind == DocumentKind::encrypted || kind == DocumentKind::remote_plan;
}

// Whether the bytes start an archive, or a compressed stream that is not read.
bool is_archive(std::string_view bytes);

DocumentKind kind_of_json(const Outline& outline);
DocumentKind kind_of_dot(std::string_view text);
// For a text that holds neither JSON nor DOT.
DocumentKind kind_of_text(std::string_view text);

// Whether an object whose end was not seen may yet turn out to be an export.
bool may_be_export(const Outline& outline);

// For a kind that cannot be ingested: what the file is, and the command that gives the right one.
std::string_view explain(DocumentKind kind);

}  // namespace tfreach::ingest
