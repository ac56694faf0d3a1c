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
#include "query/why/why.hpp"

// Each asks a question and words its answer, with no command line involved. It is in the file of its command.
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
Answer answer_to(query::Session& session, const query::StatusRequest& request);
Answer answer_to(query::Session& session, const query::WhyRequest& request);

}  // namespace tfreach::cli
