#include "preview/tree_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "ingest/language/text/paths.hpp"
#include "ingest/read/estate/repository.hpp"
#include "ingest/read/source/checkout.hpp"
#include "schema/error.hpp"

namespace tfreach::preview {
namespace {

namespace fs = std::filesystem;

fs::path real_directory(const std::string& given) {
  std::error_code error;
  fs::path real = fs::canonical(given, error);
  if (error) throw Error(ErrorCode::input, fmt::format("{}: cannot be read: {}", given, error.message()));
  if (!fs::is_directory(real, error)) throw Error(ErrorCode::input, given + " is no directory. Give a checkout");
  return real;
}

fs::path checkout_of(const Request& request) {
  if (request.from.empty() && request.base.empty())
    throw Error(ErrorCode::usage, "the value of --base or --from is empty. Name the tree before the edit");
  return real_directory(request.checkout);
}

bool is_left_by_a_run(const std::string& path) {
  const std::string name = text::base_name(path);
  return name == ".terraform" || name == ".terragrunt-cache" || name == "terraform.tfstate" ||
         name == "terraform.tfstate.d" || ('/' + path).ends_with("/.terraform/modules");
}

// Gives a listing those entries of the lender that it lacks, and whose paths are `shared`.
ConfinedTree::Amendment borrowing(const Storage& lender, std::function<bool(const std::string&)> shared) {
  return [&lender, shared = std::move(shared)](const std::string& directory, Storage::Listing& listing) {
    for (const auto& [name, item] : lender.list(directory).value_or(Storage::Listing())) {
      if (!listing.contains(name) && shared(path_below(directory, name))) listing[name] = item;
    }
  };
}

// The top of the copy of the repository in which `from` is at `place`. Empty if it is a copy of that place alone.
fs::path top_of_copy(const fs::path& from, const std::string& place, const Storage& repository) {
  if (!from.native().ends_with('/' + place)) return {};
  const fs::path top = from.native().substr(0, from.native().size() - place.size() - 1);
  std::error_code error;
  const auto has_too = [&](const auto& entry) {
    return !(place + '/').starts_with(entry.first + '/') && fs::exists(top / entry.first, error);
  };
  const bool is_copy = !top.empty() && (fs::exists(top / ".git", error) ||
                                        std::ranges::any_of(repository.list("").value_or(Storage::Listing()), has_too));
  return is_copy ? top : fs::path();
}

// Of a file that both trees have. The sizes come first, so no more is hashed of an edited file than the base has of it.
bool file_differs(const ConfinedTree& base, const ConfinedTree& edited, const std::string& path) {
  std::error_code error;
  return base.size_of(path, error) != edited.size_of(path, error) ||
         base.fingerprint_of(path) != edited.fingerprint_of(path);
}

bool trees_differ(const ConfinedTree& base, const ConfinedTree& edited, const std::string& start) {
  using Kind = ConfinedTree::Kind;
  std::set<std::pair<fs::path, fs::path>> listed;  // by their real paths, since links may form a cycle
  for (std::vector<std::string> pending{start}; !pending.empty();) {
    const std::string path = std::move(pending.back());
    pending.pop_back();
    const Kind kind = base.kind_of(path);
    if (kind != edited.kind_of(path) || (kind == Kind::file && file_differs(base, edited, path))) return true;
    if (kind != Kind::directory || !listed.emplace(base.real_path(path), edited.real_path(path)).second) continue;
    std::set<std::string> children;
    for (const ConfinedTree* tree : {&base, &edited}) {
      std::error_code error;
      for (const ConfinedTree::Entry& entry : tree->list(path, error)) children.insert(path_below(path, entry.name));
    }
    std::ranges::remove_copy_if(children, std::back_inserter(pending), is_left_by_a_run);
  }
  return false;
}

}  // namespace

TreeFiles::TreeFiles(const Request& request, std::size_t stored_workspaces)
    : checkout_(checkout_of(request)),
      top_(ingest::top_of_checkout(ingest::whole_disk(), checkout_, "")),
      is_in_git_(!ingest::whole_disk().top_above(checkout_).empty()),
      budget_(request.limits, stored_workspaces),
      checked_out_(top_),
      git_(top_) {
  if (request.from.empty()) {
    open_base_revision(request.base);
  } else {
    open_base_directory(request.from);
  }
}

void TreeFiles::open_base_revision(const std::string& name) {
  if (!is_in_git_) {
    throw Error(ErrorCode::input, checkout_.string() +
                                      " is in no Git repository, so --base names nothing. Give the tree before the "
                                      "edit as a directory with --from");
  }
  const std::string commit = git_.commit_of(name);
  if (commit.empty()) {
    throw Error(ErrorCode::not_found, fmt::format("--base {}: {} has no such commit. Fetch it; with actions/checkout, "
                                                  "set `fetch-depth: 0` and name the branch as origin/BRANCH",
                                                  name, top_.string()));
  }
  base_revision_ = git_.merge_base(commit, name);
  if (base_revision_ != commit) {
    notes_.push_back(fmt::format("The base is {}, where HEAD left {}. What that has gained since is not compared.",
                                 base_revision_.substr(0, kShortCommit), name));
  }
  base_ = &open_commit(base_revision_);
  edited_.emplace(top_, checked_out_, budget_);
}

void TreeFiles::open_base_directory(const std::string& given) {
  const fs::path from = real_directory(given);
  if (from == checkout_)
    throw Error(ErrorCode::usage,
                "--from " + given + " is the checkout itself. Name the tree before the edit, or use --base");
  base_revision_ = ingest::read_repository(from).revision;
  const std::string place = checkout_ == top_ ? "" : checkout_.lexically_relative(top_).string();
  const fs::path whole = place.empty() ? from : top_of_copy(from, place, checked_out_);
  const ConfinedTree::Amendment borrow = borrowing(checked_out_, is_left_by_a_run);
  if (!whole.empty()) {
    from_tree_.emplace(top_, from_.emplace(whole), budget_, borrow);
  } else {
    // Around the one directory that was given, the base has the checkout's files.
    from_.emplace(from, place);
    from_tree_.emplace(top_, checked_out_, budget_, [this, borrow, place](const std::string& directory, auto& listing) {
      borrow(directory, listing);
      const std::string name = text::base_name(place);
      if (path_below(directory, name) == place) listing[name].storage = &*from_;
    });
  }
  base_ = &*from_tree_;
  edited_.emplace(top_, checked_out_, budget_, borrowing(*from_, is_left_by_a_run));
}

const ConfinedTree& TreeFiles::open_commit(const std::string& commit) {
  if (head_.empty()) {
    ignored_ = git_.ignored();
    head_ = git_.commit_of("HEAD");
    if (head_.empty()) head_ = commit;
  }
  Commit& opened = commits_[commit];
  if (opened.tree) return *opened.tree;
  // Installed modules that the pull request commits are a part of the edit.
  const auto is_shared = [this](const std::string& path) {
    return ignored_.contains(path) || (is_left_by_a_run(path) && git_.find(head_, path) == nullptr);
  };
  opened.storage = std::make_unique<CommitStorage>(git_, commit, head_, checked_out_);
  opened.tree = std::make_unique<ConfinedTree>(top_, *opened.storage, budget_, borrowing(checked_out_, is_shared));
  return *opened.tree;
}

bool TreeFiles::differ_at(const std::string& path) {
  const auto [known, is_new] = differences_.try_emplace(path);
  if (is_new) known->second = trees_differ(base(), edited(), path);
  return known->second;
}

const ConfinedTree* TreeFiles::at_revision(const std::string& revision) {
  const std::string commit = is_in_git_ ? git_.commit_of(revision) : "";
  return commit.empty() ? nullptr : &open_commit(commit);
}

}  // namespace tfreach::preview
