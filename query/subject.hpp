#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/find.hpp"
#include "query/session.hpp"
#include "schema/error.hpp"

namespace tfreach::query {

// What a user named, in one workspace.
struct Subject {
  enum class Kind {
    workspace,  // `network` or `network:`; all that is in it
    module,     // its call and all that is in it
    node,       // an address without keys; all its instances
    instance,   // an address with keys, or an identifier; those instances, and their node
  };

  Kind kind = Kind::node;
  std::string workspace;
  std::int64_t workspace_id = 0;  // its ids run from workspace_id << 32
  std::string address;            // as Terraform prints it; empty for a workspace
  std::vector<std::int64_t> nodes;
  std::vector<std::int64_t> instances;  // none for a local, say, or where no plan or state was ingested
  std::string deposed;                  // the key of the deposed object that an identifier names
  std::optional<GoneId> gone;           // the dead identifier that named it; `instances` has what is at its address now
};

// `network:aws_vpc.main`
std::string to_string(const Subject& subject);

// Everything that `[WORKSPACE:]ADDRESS`, `[WORKSPACE:]IDENTIFIER` or `WORKSPACE` can mean.
std::vector<Subject> find_subjects(Session& session, std::string_view text);

// The one thing that it means. Otherwise throws an Error that lists the candidates or the nearest matches. An
// identifier that is gone means the object that took its place.
Subject resolve_subject(Session& session, std::string_view text);

// The same, for a question that has something to say of an identifier that is gone even where no object has taken its
// place. The subject then has no nodes and no instances.
Subject resolve_even_if_gone(Session& session, std::string_view text);

// The Error that lists the candidates.
Error ambiguous_subject(std::string_view text, const std::vector<Subject>& found);

// For a question that is about every workspace unless it is given a subject. Without one, the list of workspaces is
// empty, which stands for all of them.
std::optional<Subject> resolve_if_given(Session& session, const std::optional<std::string>& text);
std::vector<std::string> workspaces_of(const std::optional<Subject>& subject);

// A subject that need not exist any more.
struct SubjectName {
  std::optional<std::string> workspace;
  std::string text;  // an address as Terraform prints it, or an identifier
};

SubjectName read_subject_name(Session& session, std::string_view text);

// The id of the workspace of that name. Otherwise throws an Error that lists the nearest names.
std::int64_t resolve_workspace(Session& session, std::string_view name);

}  // namespace tfreach::query
