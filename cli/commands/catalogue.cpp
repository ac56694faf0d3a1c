#include <fmt/core.h>

#include <SQLiteCpp/Transaction.h>

#include <algorithm>
#include <map>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "ingest/read/document/bytes.hpp"
#include "query/json.hpp"
#include "query/nearest.hpp"
#include "schema/requirement.hpp"
#include "store/connection.hpp"
#include "store/facts.hpp"

namespace tfreach::cli {
namespace {

constexpr std::size_t kLargestCatalogue = 64U << 20U;

Answer import_catalogue(const Invocation& invocation, const std::string& path) {
  const std::string text = ingest::unpack_text(ingest::read_bytes(path, kLargestCatalogue), path, kLargestCatalogue);
  const Catalogue checked(text, path);  // before a store is made for it
  store::Connection connection(invocation.db(), store::Access::create);
  SQLite::Transaction transaction(connection.database(), SQLite::TransactionBehavior::IMMEDIATE);
  store::FactWriter(connection.database()).import(text, path);
  transaction.commit();
  Answer answer;
  answer.add("provider", checked.provider()).add("version", checked.version()).add("types", checked.types().size());
  const std::string done = fmt::format("Imported {} of {} {}.", counted(checked.types().size(), "resource type"),
                                       checked.provider(), checked.version());
  answer.renderers["text"] = [done] { return printable(done) + '\n'; };
  return answer;
}

Answer list_catalogues(const ProviderFacts& facts) {
  query::Table table{{"provider", "version", "types", "types_in_schema", "origin"}};
  for (const Catalogue& catalogue : facts.catalogues()) {
    table.rows.push_back({catalogue.provider(), catalogue.version(), catalogue.types().size(),
                          catalogue.types_in_schema(), table.size() < facts.imported() ? "imported" : "built-in"});
  }
  Answer answer;
  answer.add("providers", std::move(table));
  return answer;
}

[[noreturn]] void refuse_type(const ProviderFacts& facts, const std::string& type) {
  std::vector<std::string> types;
  for (const Catalogue& catalogue : facts.catalogues()) {
    for (const std::string_view known : catalogue.types()) types.emplace_back(known);
  }
  std::string message = fmt::format("no catalogue has {}. Probe its provider, and import the result.", type);
  const std::vector<std::size_t> near = query::nearest(type, types);
  if (!near.empty()) message += " Nearest:";
  for (const std::size_t at : near) message += "\n  " + types[at];
  throw Error(ErrorCode::not_found, message);
}

// As in the provider_facts view, a ? marks what is not certain.
query::Cell spelled(std::optional<Response> response) {
  if (response == Response::may_replace) return "replace?";
  return response == Response::may_update ? "update?" : query::Cell(response);
}

query::Cell spelled(const std::vector<SideEffect>& effects, bool derived) {
  std::vector<std::string> names;
  for (const SideEffect& effect : effects) {
    if (effect.derived == derived) names.push_back(std::string(effect.attribute) + (effect.always ? "" : "?"));
  }
  return names.empty() ? query::Cell() : query::json_array(names);
}

// By path, what the store's plans have shown under these versions.
std::map<std::string, query::Cell> observations_of(query::Session& session, const std::string& type,
                                                   const TypeFacts& chosen) {
  const query::Table rows = session.look_up(
      "SELECT path, iif(min(observed) = max(observed), observed, 'both') AS observed FROM provider_facts "
      "WHERE type = :type AND observed NOT NULL AND (version IS NULL OR instr(version, :version)) GROUP BY path",
      {{"type", type}, {"version", chosen.catalogues.empty() ? "" : chosen.catalogues.front()->version()}});
  std::map<std::string, query::Cell> observed;
  for (const query::Row row : rows) observed[row["path"].text()] = row["observed"];
  return observed;
}

// Without a constraint, the facts are those of the first catalogue that has the type.
const TypeFacts& facts_asked_for(const ProviderFacts& facts, const std::string& type,
                                 std::optional<std::string> constraint) {
  const auto first = std::ranges::find_if(facts.catalogues(), [&](const Catalogue& one) { return one.has(type); });
  if (!constraint && first != facts.catalogues().end()) constraint = first->version();
  return facts.of({type, Requirement{"", constraint.value_or("")}.text()});
}

Answer list_facts(Invocation& invocation, const ProviderFacts& facts, const std::string& type) {
  const TypeFacts& chosen = facts_asked_for(facts, type, invocation.text("--provider-version"));
  std::map<std::string, query::Cell> observed;
  if (store::holds_store(invocation.db())) observed = observations_of(invocation.session(), type, chosen);
  std::map<std::string, Fact> by_path;
  for (const auto& [path, seen] : observed) by_path[path] = {};
  for (const Fact& fact : chosen.facts) by_path[std::string(fact.path)] = fact;
  if (by_path.empty()) refuse_type(facts, type);
  query::Table table{{"path", "role", "on_unknown", "on_change", "when_unset", "observed", "side_effects", "derived"}};
  for (const auto& [path, fact] : by_path) {
    table.rows.push_back({path, fact.role, spelled(fact.on_unknown), spelled(fact.on_change), fact.when_unset,
                          observed[path], spelled(fact.side_effects, false), spelled(fact.side_effects, true)});
  }
  Answer answer;
  answer.add("facts", std::move(table));
  answer.notes.push_back(
      chosen.catalogues.empty()
          ? "No catalogue has this type. These are only what ingested plans have shown."
          : fmt::format("From {} {}. A ? marks what is not certain.", chosen.provider(), chosen.versions()));
  if (!chosen.fits) answer.notes.emplace_back("No catalogue is of the version asked for.");
  return answer;
}

Answer run_catalogue(Invocation& invocation) {
  const std::optional<std::string> type = invocation.text("TYPE");
  const std::optional<std::string> file = invocation.text("FILE");
  if ((type == "import") != file.has_value())
    throw Error(ErrorCode::usage, "write `tfreach catalogue import FILE`, or `tfreach catalogue [TYPE]`.");
  if (file) return import_catalogue(invocation, *file);
  SQLite::Database* database = store::holds_store(invocation.db()) ? &invocation.session().database() : nullptr;
  const ProviderFacts facts = database != nullptr ? store::provider_facts(*database) : ProviderFacts();
  if (!type) return list_catalogues(facts);
  return list_facts(invocation, facts, *type);
}

}  // namespace

Command catalogue_command() {
  return {.name = "catalogue",
          .summary = "Show or import what providers do when an argument changes",
          .details =
              "Lists the providers whose facts `blast` has, or the facts of one resource type. `import` stores a file "
              "that the probe wrote, which then speaks for the workspaces that use that major version of its provider.",
          .examples = {"tfreach catalogue", "tfreach catalogue aws_subnet", "tfreach catalogue import cloudflare.tsv"},
          .positionals = {{"TYPE", "A resource type, or the word import", Count::optional},
                          {"FILE", "The catalogue to import", Count::optional}},
          .options = {{"--provider-version", "CONSTRAINT",
                       "Show the facts that a workspace with this version or constraint gets"}},
          .question = false,
          .run = run_catalogue};
}

}  // namespace tfreach::cli
