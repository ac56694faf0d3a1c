#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/links/report.hpp"
#include "cli/terminal.hpp"
#include "query/cells.hpp"
#include "query/gaps/readers.hpp"
#include "query/graph/gaps.hpp"
#include "query/subject.hpp"
#include "schema/address.hpp"
#include "store/connection.hpp"
#include "store/stated_links.hpp"

namespace tfreach::cli {
namespace {

Answer list(Invocation& invocation) {
  query::Session& session = invocation.session();
  const std::optional<query::Subject> subject = query::resolve_if_given(session, invocation.text("SUBJECT"));
  if (subject && subject->kind != query::Subject::Kind::workspace) {
    throw Error(ErrorCode::usage,
                fmt::format("name the workspace that {} reads after it, or list links with `tfreach link {}`.",
                            to_string(*subject), subject->workspace));
  }
  const query::Links links = list_links(session, subject ? std::optional(subject->workspace_id) : std::nullopt);
  Answer answer{.findings = !links.unresolved.empty()};
  answer.add("links", table_of(links.links)).add("unresolved", table_of(links.unresolved));
  answer.add("stated", table_of(links.stated));
  const std::vector<std::string> workspaces = workspaces_of(subject);
  query::Gaps found =
      gaps_in(session, query::topic::kObjects | query::topic::kIdentifiers | query::topic::kFlows, workspaces);
  append(found, unlinked_readers(session, workspaces));
  if (subject) append(found, possible_readers(session, workspaces));
  const GapCount gaps = add_coverage(answer, session, workspaces, std::move(found));
  answer.renderers["text"] = [=] { return render_links(links, gaps); };
  return answer;
}

// What was stated may name a reader or a workspace that has since gone.
std::optional<store::StatedLink> find_stated(query::Session& session, const std::string& text) {
  for (const query::Stated& link : query::stated_links(session, std::nullopt)) {
    if (consumer_of(link) == text) return store::StatedLink{link.workspace, link.reader.value_or(""), ""};
  }
  return std::nullopt;
}

store::StatedLink resolve_consumer(query::Session& session, const std::string& text) {
  const query::Subject subject = resolve_subject(session, text);
  const std::optional<Address> address = parse_address(subject.address);
  const bool reads_state = address && (is_state_reader(*address) || address->kind == NodeKind::dependency);
  if (!reads_state && subject.kind != query::Subject::Kind::workspace) {
    throw Error(
        ErrorCode::usage,
        fmt::format("{} is no terraform_remote_state or tfe_outputs. To state only an order, name its workspace.",
                    to_string(subject)));
  }
  return {subject.workspace, subject.address, ""};
}

store::StatedLink link_of(const Invocation& invocation, bool to_remove) {
  const std::optional<std::string> consumer = invocation.text("SUBJECT");
  if (!consumer) throw Error(ErrorCode::usage, "--remove needs the reader or the workspace whose link is to go.");
  if (invocation.at() || invocation.flag("--show-sql"))
    throw Error(ErrorCode::usage, "--at and --show-sql only apply to listing links.");
  query::Session session(invocation.db(), std::nullopt);
  const std::optional<store::StatedLink> stated = to_remove ? find_stated(session, *consumer) : std::nullopt;
  store::StatedLink link = stated ? *stated : resolve_consumer(session, *consumer);
  link.producer = invocation.text("WORKSPACE").value_or("");
  if (to_remove) return link;
  resolve_workspace(session, link.producer);
  if (link.reader.empty() && link.workspace == link.producer)
    throw Error(ErrorCode::usage, "a workspace cannot come after itself.");
  return link;
}

Answer change(const Invocation& invocation, bool to_remove) {
  const store::StatedLink link = link_of(invocation, to_remove);
  const std::string consumer = link.reader.empty() ? link.workspace : link.workspace + ":" + link.reader;
  store::Connection connection(invocation.db(), store::Access::change);
  try {
    if (!to_remove) {
      store::state_link(connection.database(), link);
    } else if (!store::remove_stated_link(connection.database(), link)) {
      throw Error(
          ErrorCode::usage,
          fmt::format("no such link of {} was stated by hand. `tfreach link` lists those that were.", consumer));
    }
  } catch (const SQLite::Exception& failure) {
    throw store::explain(failure, connection.path());
  }

  Answer answer;
  answer.add(to_remove ? "removed" : "stated",
             query::Table{{"workspace", "reader", "producer_workspace"},
                          {{link.workspace, query::text_or_null(link.reader), query::text_or_null(link.producer)}}});
  std::string text = to_remove ? fmt::format("Removed what was stated for {}.\n", printable(consumer))
                               : fmt::format("{} now {} {}.\n", printable(consumer),
                                             link.reader.empty() ? "comes after" : "reads", printable(link.producer));
  answer.renderers["text"] = [text] { return text; };
  return answer;
}

Answer run_link(Invocation& invocation) {
  const bool to_remove = invocation.flag("--remove");
  return to_remove || invocation.text("WORKSPACE") ? change(invocation, to_remove) : list(invocation);
}

}  // namespace

Command link_command() {
  return {
      .name = "link",
      .summary = "List the links between workspaces, or state one by hand",
      .details =
          "Without WORKSPACE, lists the links with their evidence, and the readers for which no single producer was "
          "found. Each of those is a finding.\n\n"
          "With it, states that a terraform_remote_state or tfe_outputs reads that workspace, whatever the exports "
          "say; or, where SUBJECT is a workspace, only that it is applied later. This lasts through later ingests.",
      .examples = {"tfreach link", "tfreach link app:data.terraform_remote_state.network network",
                   "tfreach link --remove app:data.terraform_remote_state.network"},
      .positionals = {{"SUBJECT", "A workspace, or a reader of remote state", Count::optional},
                      {"WORKSPACE", "The workspace that it reads or comes after", Count::optional}},
      .options = {{"--remove", "", "Remove what was stated for SUBJECT"}},
      .run = run_link,
  };
}

}  // namespace tfreach::cli
