#pragma once

#include "cli/answer.hpp"
#include "query/blast/blast.hpp"
#include "query/conditions/conditions.hpp"
#include "query/find.hpp"
#include "query/history/diff.hpp"
#include "query/history/history.hpp"
#include "query/lint/lint.hpp"
#include "query/moves/moves.hpp"
#include "query/schema.hpp"
#include "query/show.hpp"
#include "query/status.hpp"
#include "query/user_sql.hpp"
#include "query/why/why.hpp"

// Each `answer_to` asks a question and words its answer. No command line is involved, so the MCP server can call them
// too. Each is defined in the file of its command.
namespace tfreach::cli {

Answer answer_to(query::Session& session, const query::BlastRequest& request);
Answer answer_to(query::Session& session, const query::ConditionsRequest& request);
Answer answer_to(query::Session& session, const query::DiffRequest& request);
Answer answer_to(query::Session& session, const query::FindRequest& request);
Answer answer_to(query::Session& session, const query::HistoryRequest& request);
Answer answer_to(query::Session& session, const query::LintRequest& request);
Answer answer_to(query::Session& session, const query::MovesRequest& request, bool text_is_fix);
Answer answer_to(query::Session& session, const query::SchemaRequest& request);
Answer answer_to(query::Session& session, const query::ShowRequest& request);
// Its rows are read as they are asked for, so the session must outlive the answer.
Answer answer_to(query::Session& session, const query::SqlRequest& request);
Answer answer_to(query::Session& session, const query::StatusRequest& request);
Answer answer_to(query::Session& session, const query::WhyRequest& request);

// Requests from a user's words. They throw an Error for words that make none.
query::BlastRequest blast_request(query::Session& session, const std::vector<std::string>& subjects,
                                  const std::optional<std::string>& action, const std::vector<std::string>& arguments);
query::DiffRequest diff_request(const std::optional<std::string>& since, std::optional<Timestamp> at,
                                const std::optional<std::string>& workspace);

}  // namespace tfreach::cli
