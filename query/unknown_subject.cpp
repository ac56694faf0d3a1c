#include "query/unknown_subject.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "query/nearest.hpp"
#include "query/subject.hpp"
#include "query/subject/former.sql.hpp"
#include "query/subject/names.sql.hpp"
#include "query/subject_split.hpp"

namespace tfreach::query {
namespace {

std::string nearest_workspaces(Session& session, std::string_view name) {
  const auto names = session.look_up("SELECT workspace FROM workspaces ORDER BY workspace").texts("workspace");
  std::string lines;
  for (const std::size_t position : nearest(name, names)) lines += "\n  " + names[position];
  return lines;
}

std::string nearest_subjects(Session& session, const SubjectSplit& split) {
  const Table known = session.look_up(embedded::names_sql, {{"text", split.rest}, {"workspace", split.workspace_id}});
  std::string lines;
  for (const std::size_t position : nearest(split.rest, known.texts("name"))) {
    lines += fmt::format("\n  {}:{}", known[position]["workspace"].text(), known[position]["name"].text());
  }
  return lines;
}

// A line for each suggestion. The workspace may be the wrong one or misspelled, and so may the rest.
std::string suggestions_for(Session& session, std::string_view text, const SubjectSplit& split) {
  std::string lines;
  const std::size_t colon = split.workspace_id ? split.workspace.size() : text.find(':');
  const std::string_view rest = colon == std::string_view::npos ? "" : text.substr(colon + 1);
  std::vector<Subject> elsewhere = rest.empty() ? std::vector<Subject>() : find_subjects(session, rest);
  constexpr std::size_t kMostSuggested = 5;
  elsewhere.resize(std::min(elsewhere.size(), kMostSuggested));
  for (const Subject& subject : elsewhere) lines += "\n  " + to_string(subject);
  if (lines.empty()) lines = nearest_subjects(session, split);
  if (lines.empty() && !rest.empty()) lines = nearest_subjects(session, {.rest = rest});
  if (!split.workspace_id && rest.empty()) lines = nearest_workspaces(session, text.substr(0, colon)) + lines;
  return lines;
}

}  // namespace

Error unknown_subject(Session& session, std::string_view text) {
  const SubjectSplit split = splits_of(session, text).back();
  const Table former = session.look_up(embedded::former_sql, {{"text", split.rest}, {"workspace", split.workspace_id}});
  if (!former.empty()) {
    return Error(ErrorCode::not_found,
                 fmt::format("{} is gone: {}:{} had it until {}. Ask with an earlier --at, or see `tfreach history`.",
                             text, former[0]["workspace"].text(), former[0]["address"].text(),
                             format_time(former[0]["valid_to"].integer())));
  }
  const std::string suggestions = suggestions_for(session, text, split);
  return Error(
      ErrorCode::not_found,
      fmt::format("nothing in the store is called {}{}. {}", text,
                  session.at() ? " as of " + format_time(*session.at()) : "",
                  suggestions.empty() ? "Give [WORKSPACE:]ADDRESS or a cloud id; `tfreach status` lists the workspaces."
                                      : "The nearest matches are:" + suggestions));
}

Error unknown_workspace(Session& session, std::string_view name) {
  const std::string suggestions = nearest_workspaces(session, name);
  return Error(ErrorCode::not_found, fmt::format("no workspace is called {}. {}", name,
                                                 suggestions.empty() ? "`tfreach status` lists them."
                                                                     : "The nearest matches are:" + suggestions));
}

}  // namespace tfreach::query
