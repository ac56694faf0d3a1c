#include "preview/git.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "ingest/language/text/bytes.hpp"
#include "ingest/read/source/module_files.hpp"
#include "schema/ascii.hpp"
#include "schema/error.hpp"
#include "schema/tsv.hpp"

namespace tfreach::preview {
namespace {

[[noreturn]] void fail_for_lack_of(const std::string& id) {
  throw Error(
      ErrorCode::input,
      fmt::format("the clone lacks Git's object {}, and a preview fetches nothing. Clone without `--filter`, or "
                  "give the base as a directory with --from",
                  id));
}

}  // namespace

std::optional<std::string> Git::ask(const std::vector<std::string>& arguments) const {
  return GitProcess(top_, arguments).finish();
}

std::string Git::commit_of(const std::string& revision) const {
  if (revision.starts_with('-')) return "";
  const std::string answer = ask({"rev-parse", "--verify", "--quiet", revision + "^{commit}"}).value_or("");
  return RE2::FullMatch(answer, "[0-9a-f]+\n") ? std::string(trimmed(answer)) : "";
}

std::string Git::merge_base(const std::string& commit, const std::string& name) {
  if (const auto found = ask({"merge-base", commit, "HEAD"})) return std::string(trimmed(*found));
  // A shallow clone hides the parents of its oldest commit, which still names them.
  if (const std::string head = commit_of("HEAD"); !head.empty()) {
    const std::string text = content(head).bytes;
    if (text.find("\nparent " + commit + '\n') < text.find("\n\n")) return commit;
  }
  const bool is_shallow = ask({"rev-parse", "--is-shallow-repository"}) == "true\n";
  throw Error(ErrorCode::input,
              is_shallow ? fmt::format("the clone is too shallow to tell where HEAD left {}. Run `git fetch "
                                       "--unshallow`; with actions/checkout, set `fetch-depth: 0`",
                                       name)
                         : fmt::format("HEAD and {} have no commit in common. To compare them anyway, give that tree "
                                       "as a directory with --from",
                                       name));
}

Git::Content Git::content(const std::string& id) {
  static const RE2 kHeader(R"([0-9a-f]+ [a-z]+ (\d+))");
  const std::scoped_lock lock(mutex_);
  if (!objects_) objects_.emplace(top_, std::vector<std::string>{"cat-file", "--batch"});
  objects_->write(id + '\n');
  std::size_t size = 0;
  if (!RE2::FullMatch(objects_->read_line().value_or(""), kHeader, &size)) fail_for_lack_of(id);
  if (size > ingest::kMaxSourceFileBytes) {
    objects_.reset();  // which is quicker than to read past it
    return {size, ""};
  }
  std::optional<std::string> bytes = objects_->read(size + 1);
  if (!bytes) fail_for_lack_of(id);
  bytes->pop_back();
  return {size, std::move(*bytes)};
}

// An entry is its mode, a space, its name, a zero byte, and its id in binary.
const std::map<std::string, Git::Entry>& Git::tree(const std::string& id, std::size_t id_size) {
  if (const auto known = trees_.find(id); known != trees_.end()) return known->second;
  const auto [size, bytes] = content(id);
  if (size > bytes.size())
    throw Error(ErrorCode::limit, fmt::format("Git's tree {} is too large to be read. Use --from", id));
  std::map<std::string, Entry> entries;
  for (std::string_view rest = bytes; !rest.empty(); rest.remove_prefix(std::min(id_size, rest.size()))) {
    const std::string_view mode = take_field(rest, ' ');
    const std::string name(take_field(rest, '\0'));
    entries[name] = {std::string(mode), text::to_hex(rest.substr(0, id_size))};
  }
  return trees_[id] = std::move(entries);
}

const std::map<std::string, Git::Entry>* Git::directory(const std::string& commit, const std::string& path) {
  const std::scoped_lock lock(mutex_);
  const std::size_t id_size = commit.size() / 2;
  const std::map<std::string, Entry>* entries = &tree(commit + "^{tree}", id_size);
  for (std::string_view rest = path; !rest.empty();) {
    const auto entry = entries->find(std::string(take_field(rest, '/')));
    if (entry == entries->end() || !entry->second.is_directory()) return nullptr;
    entries = &tree(entry->second.id, id_size);
  }
  return entries;
}

const Git::Entry* Git::find(const std::string& commit, const std::string& path) {
  const std::size_t slash = path.rfind('/');
  const auto* entries = directory(commit, slash == std::string::npos ? "" : path.substr(0, slash));
  if (entries == nullptr) return nullptr;
  const auto entry = entries->find(path.substr(slash + 1));
  return entry != entries->end() ? &entry->second : nullptr;
}

std::set<std::string> Git::ignored() const {
  const auto all = ask({"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"});
  if (!all)
    throw Error(ErrorCode::input, top_.string() + ": `git ls-files` fails here. Repair the clone, or use --from");
  std::set<std::string> paths;
  for (std::string_view rest = *all; !rest.empty();) {
    const std::string_view path = take_field(rest, '\0');
    paths.emplace(path.substr(0, path.find_last_not_of('/') + 1));
  }
  return paths;
}

}  // namespace tfreach::preview
