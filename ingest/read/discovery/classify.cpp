#include "ingest/read/discovery/classify.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <new>

#include "ingest/read/document/bytes.hpp"
#include "ingest/read/document/file_names.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

// How much of a file is read to tell its kind. The short head is enough for what Terraform itself writes. The long one
// allows for long variables, or for a log ahead of the document.
constexpr std::size_t kShortHead = std::size_t{4} << 10U;
constexpr std::size_t kLongHead = std::size_t{256} << 10U;

bool is_pipe(const std::string& path) {
  struct stat status {};
  return path == "-" || (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode));
}

// Goes by the name of the first entry alone, since an unrelated zip may be too large to search.
DocumentKind kind_of_zip(std::string_view head) {
  constexpr std::size_t kFirstName = 30;  // the size of an entry's header
  const std::string_view name = head.substr(std::min(kFirstName, head.size()));
  const bool saved = name.starts_with("tfplan") || name.starts_with("tfstate") || name.starts_with("tfconfig/") ||
                     name.starts_with(".terraform.lock.hcl");
  return saved ? DocumentKind::saved_plan : DocumentKind::archive;
}

bool is_terraform_graph(std::string_view head) {
  return head.find("\"[root] ") != std::string_view::npos || head.find("rankdir = \"RL\";") != std::string_view::npos;
}

// Whether the text has the keys of a plan or a state, but does not start as JSON does.
bool lacks_its_start(std::string_view head) {
  const std::size_t first = head.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && head[first] != '{' && head[first] != '[' &&
         (head.find("\"provider_name\":") != std::string_view::npos ||
          head.find("\"schema_version\":") != std::string_view::npos) &&
         head.find("\"mode\":") != std::string_view::npos;
}

DocumentKind kind_of_whole(std::string bytes, const std::string& path, std::size_t max_size) {
  return is_zip(bytes) ? kind_of_zip(bytes) : guess_kind(unpack_text(std::move(bytes), path, max_size)).kind;
}

DocumentKind kind_of_file(const FoundFile& file, std::size_t max_size) {
  const std::string& path = file.input.path;
  const bool expected = file.wanted;
  const bool is_prose = !file.named && is_prose_or_code(file.name);
  KindGuess guess;
  for (const std::size_t size : {kShortHead, kLongHead}) {
    const Head head = read_head(path, size);
    if (is_zip(head.text)) return kind_of_zip(head.text);
    if (is_archive(head.text)) return DocumentKind::archive;
    if (!expected && head.text.find('\0') != std::string::npos) return DocumentKind::unknown;
    guess = guess_kind(head.text);
    if (is_prose && (guess.surrounded || !is_export(guess.kind))) return DocumentKind::unknown;
    if (guess.kind == DocumentKind::graph && !expected && !is_terraform_graph(head.text)) return DocumentKind::unknown;
    if (guess.kind == DocumentKind::unknown && is_json_name(file.name) && lacks_its_start(head.text))
      return DocumentKind::fragment;
    if (head.whole || (is_export(guess.kind) && !guess.undecided)) return guess.kind;
  }
  return expected || guess.undecided ? kind_of_whole(read_bytes(path, max_size), path, max_size) : guess.kind;
}

// A wanted file that does not look like a whole export is loaded, which throws the exact error.
void find_problem(FoundFile& file, std::size_t max_size) {
  if (!file.wanted) {
    file.input.problem = fmt::format("{}: {}", file.input.path, explain(file.input.kind));
  } else if (!is_export(file.input.kind) || file.input.kind == DocumentKind::fragment) {
    file.input.kind = load_document(file.input, max_size).kind;
  }
}

void examine(FoundFile& file, NameHint hint, std::size_t max_size) {
  InputFile& input = file.input;
  if (file.named && is_pipe(input.path)) {
    const std::string path = input.path;
    if (path == "-") input.path = "standard input";
    input.content = std::make_shared<std::string>(read_bytes(path, max_size));
    input.kind = kind_of_whole(*input.content, input.path, max_size);
  } else {
    input.kind = kind_of_file(file, max_size);
  }
  input.sealed = is_sealed(input.kind);
  const bool is_known = input.kind != DocumentKind::unknown;
  file.wanted =
      file.wanted || is_export(input.kind) || input.sealed || (is_known && hint.kind != DocumentKind::unknown);
  // An empty file or an archive could be anything, so it gets a notice only under the name of a JSON file. Then it is
  // probably an export that failed, or one that was packed.
  const bool could_be_anything = input.kind == DocumentKind::empty || input.kind == DocumentKind::archive;
  if (file.wanted || (could_be_anything ? is_json_name(file.name) : is_known)) find_problem(file, max_size);
}

}  // namespace

void classify(FoundFile& file, std::size_t max_size) {
  const NameHint hint = hint_of(file.name);
  file.wanted = file.named || hint.strong;
  try {
    examine(file, hint, max_size);
  } catch (const WorkspaceError& error) {
    file.input.problem = error.what();
    file.wanted = file.wanted || hint.kind != DocumentKind::unknown || is_json_name(file.name);
  } catch (const std::bad_alloc&) {
    file.input.problem = file.input.path + ": out of memory";
    file.wanted = true;
  }
  // A broken file takes the place that its name suggests, so that it fails the right workspace.
  if (file.wanted && !file.input.problem.empty()) {
    const DocumentKind likeliest = file.input.sealed               ? DocumentKind::saved_plan
                                   : stem_of(file.name) == "graph" ? DocumentKind::graph
                                                                   : DocumentKind::plan;
    file.input.kind = hint.kind == DocumentKind::unknown ? likeliest : hint.kind;
  }
}

}  // namespace tfreach::ingest
