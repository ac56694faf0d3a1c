#include "preview/definitions.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <deque>
#include <set>

#include "ingest/read/document/file_names.hpp"
#include "ingest/read/source/module_files.hpp"
#include "ingest/workspace/state_location.hpp"
#include "preview/unique_pairs.hpp"

namespace tfreach::preview {
namespace {

using ingest::DefinedWorkspace;
using ingest::Estate;

// A definition with nothing but a root, if Terraform or Terragrunt can be run there.
std::optional<DefinedWorkspace> bare_root(const ingest::FileSystem& tree, const std::filesystem::path& top,
                                          const std::string& root) {
  std::error_code error;
  const auto entries = root.empty() ? std::vector<ingest::FileSystem::Entry>() : tree.list(top / root, error);
  const bool is_unit = std::ranges::any_of(entries, ingest::is_unit_file, &ingest::FileSystem::Entry::name);
  if (!is_unit && std::ranges::none_of(entries, ingest::is_configuration_file, &ingest::FileSystem::Entry::name))
    return std::nullopt;
  return DefinedWorkspace{.name = root, .root = root, .is_unit = is_unit};
}

bool has_root(const Estate& estate, const std::string& root) {
  return std::ranges::count(estate.workspaces, root, &DefinedWorkspace::root) > 0;
}

// A syntax error can hide the backend by which a root is known, and an `ignore` in tfreach.hcl must not hide an edit.
// So a directory that one tree has as a root is one in the other too, as long as it has source there.
std::optional<DefinedWorkspace> counterpart(const DefinedWorkspace& defined, const Estate& other) {
  const bool is_there = !has_root(other, defined.root) && bare_root(*other.disk, other.directory, defined.root);
  return is_there ? std::optional(defined) : std::nullopt;
}

// Pairs each workspace of the base with one of the edited tree, by the surest likeness first.
std::deque<DefinedTwice> pair_trees(const Estate& base, const Estate& edited) {
  using Defined = const DefinedWorkspace;
  std::vector<Defined*> before;
  std::vector<Defined*> after;
  before.reserve(base.workspaces.size());
  for (Defined& one : base.workspaces) before.push_back(&one);
  after.reserve(edited.workspaces.size());
  for (Defined& one : edited.workspaces) after.push_back(&one);
  std::deque<DefinedTwice> all;
  const auto take = [&](const auto& fits) {
    for (const auto& [old_one, new_one] : take_unique_pairs(before, after, fits)) all.push_back({*old_one, *new_one});
  };
  const auto is_run_alike = [](Defined& a, Defined& b) {
    return a.root == b.root && a.backend_config == b.backend_config && a.cli_workspace == b.cli_workspace;
  };
  take([&](Defined& a, Defined& b) { return is_run_alike(a, b) && a.var_files == b.var_files; });
  take([](Defined& a, Defined& b) {
    return a.name == b.name;
  });  // the name comes from the state, so the root may have moved
  take(is_run_alike);
  take([](Defined& a, Defined& b) { return a.root == b.root; });
  for (Defined* one : before) {
    DefinedTwice& twice = all.emplace_back(DefinedTwice{*one, counterpart(*one, edited)});
    twice.is_guessed_root = twice.edited.has_value();
  }
  for (Defined* one : after) all.push_back({counterpart(*one, base), *one});
  return all;
}

std::string selected(const std::string& cli_workspace) { return cli_workspace == "default" ? "" : cli_workspace; }

// Whether one path is the other, or its last steps.
bool share_end(const std::string& a, const std::string& b) {
  const auto& [shorter, longer] = a.size() < b.size() ? std::tie(a, b) : std::tie(b, a);
  return !shorter.empty() && longer.ends_with(shorter) &&
         (shorter.size() == longer.size() || longer[longer.size() - shorter.size() - 1] == '/');
}

// A stored workspace. If it was ingested without a checkout, only its name tells its directory and its CLI workspace:
// both `env:/prod/app` and `app@prod` are the CLI workspace `prod` of `app`.
struct StoredSide {
  explicit StoredSide(const StoredDefinition& row) : stored(row), cli_workspace(selected(row.cli_workspace)) {
    static const RE2 kInBucket("(?:.*/)?env:/([^/]+)/(.+)");
    static const RE2 kExported("(.+)@([^/]+)");
    place = row.root.empty() || row.root == "." ? row.name : row.root;
    const std::string written = place;
    std::string named;
    if (RE2::FullMatch(written, kInBucket, &named, &place) || RE2::FullMatch(written, kExported, &place, &named))
      cli_workspace = cli_workspace.empty() ? selected(named) : cli_workspace;
  }

  const StoredDefinition& stored;
  std::string cli_workspace;
  std::string place;  // its root, or else its name
};

struct DefinedSide {
  explicit DefinedSide(DefinedTwice& pair) : twice(pair), defined(pair.first()) {
    if (defined.backend) backend = stored_backend(locate_state(*defined.backend, ""));
  }

  DefinedTwice& twice;
  const DefinedWorkspace& defined;
  std::string backend;
};

bool have_one_backend(const StoredSide& a, const DefinedSide& b) {
  return !b.backend.empty() && a.stored.backend == b.backend;
}
bool may_be_one_state(const StoredSide& a, const DefinedSide& b) {
  return a.stored.backend.empty() || b.backend.empty() || a.stored.backend == b.backend;
}
bool select_alike(const StoredSide& a, const DefinedSide& b) {
  return a.cli_workspace == selected(b.defined.cli_workspace);
}
bool have_one_place(const StoredSide& a, const DefinedSide& b) {
  return a.stored.root == b.defined.root || share_end(a.place, b.defined.root) || share_end(a.place, b.defined.name);
}

// Finds the stored workspace for each one that the trees define. Names alone do not do: the store may have been filled
// from a bucket, from exports or from another directory of the checkout.
class StoreMatcher {
 public:
  StoreMatcher(const Estate& base, const Estate& edited, std::span<const StoredDefinition> stored,
               const std::string& repository)
      : base_(base), edited_(edited), repository_(repository), pairs_(pair_trees(base, edited)) {
    for (const StoredDefinition& row : stored) open_stored_.push_back(&stored_.emplace_back(row));
    for (DefinedTwice& twice : pairs_) open_defined_.push_back(&defined_.emplace_back(twice));
  }

  std::map<std::string, DefinedTwice> run() && {
    match_one_to_one();
    for (const StoredSide* side : open_stored_) define_as_stored(*side);
    std::set<std::string> taken;
    for (const StoredSide& side : stored_) taken.insert(side.stored.name);
    std::map<std::string, DefinedTwice> named;
    for (DefinedTwice& twice : pairs_) {
      if (twice.stored == nullptr && stand_ins_.contains(&twice)) continue;
      std::string name = twice.stored != nullptr ? twice.stored->name : twice.first().name;
      for (int number = 2; twice.stored == nullptr && !taken.insert(name).second; ++number)
        name = fmt::format("{}~{}", twice.first().name, number);
      named.emplace(std::move(name), std::move(twice));
    }
    return named;
  }

 private:
  // Whether the workspace may be of this repository, as another one can have a root at the same path. Only the last
  // parts of the URLs are compared, since the SSH and HTTPS addresses of one repository differ before that.
  bool may_be_ours(const StoredSide& side) const {
    const auto name = [](const std::string& url) { return std::filesystem::path(url).stem(); };
    return side.stored.repository.empty() || repository_.empty() || name(side.stored.repository) == name(repository_);
  }

  // Each rule pairs what the rules before it left, so the surest comes first.
  void match_one_to_one() {
    const auto take = [&](const auto& fits) {
      for (const auto& [stored, defined] : take_unique_pairs(open_stored_, open_defined_, fits))
        defined->twice.stored = &stored->stored;
    };
    using Stored = const StoredSide;
    using Defined = const DefinedSide;
    take([&](Stored& a, Defined& b) {
      return a.stored.name == b.defined.name && (have_one_backend(a, b) || (may_be_one_state(a, b) && may_be_ours(a)));
    });
    take([](Stored& a, Defined& b) { return have_one_backend(a, b) && select_alike(a, b); });
    std::erase_if(open_stored_, [&](Stored* side) { return !may_be_ours(*side) && side->stored.backend.empty(); });
    const auto is_alike = [](Stored& a, Defined& b) { return select_alike(a, b) && may_be_one_state(a, b); };
    take([&](Stored& a, Defined& b) {
      return share_end(a.stored.root, b.defined.root) && a.stored.var_files == b.defined.var_files &&
             a.stored.backend_config == b.defined.backend_config && is_alike(a, b) && may_be_ours(a);
    });
    take([&](Stored& a, Defined& b) { return a.place == b.defined.root && is_alike(a, b) && may_be_ours(a); });
    take([&](Stored& a, Defined& b) { return have_one_place(a, b) && is_alike(a, b) && may_be_ours(a); });
    if (stored_.size() == 1 && defined_.size() == 1) take(is_alike);
  }

  // Makes up a definition for a stored workspace that matches none in the trees. It may be a CLI workspace that no file
  // names, or have a root that discovery takes for a module.
  void define_as_stored(const StoredSide& side) {
    const DefinedSide* model = model_for(side);
    DefinedTwice twice;
    if (model != nullptr) {
      twice = model->twice;
      if (selected(model->defined.cli_workspace).empty()) stand_ins_.insert(&model->twice);
    } else if (side.stored.backend.empty() && !has_root(base_, side.stored.root) && is_only_one_at_top(side)) {
      twice.base = bare_root(*base_.disk, base_.directory, side.stored.root);
      twice.edited = bare_root(*edited_.disk, edited_.directory, side.stored.root);
    }
    if (!twice.base) return;
    for (std::optional<DefinedWorkspace>* defined : {&twice.base, &twice.edited}) {
      if (!*defined) continue;
      DefinedWorkspace& one = **defined;
      one.cli_workspace = side.cli_workspace;
      if (one.backend) one.backend->settings[ingest::kWorkspaceSetting] = side.cli_workspace;
      if (share_end(side.stored.root, twice.base->root)) one.var_files = side.stored.var_files;
    }
    twice.stored = &side.stored;
    pairs_.push_back(std::move(twice));
  }

  // Each folder that was ingested by itself has the root `.`. If there are several, none can be told to be the
  // checkout.
  bool is_only_one_at_top(const StoredSide& side) const {
    const auto is_at_top = [](const StoredSide& one) { return one.stored.root == "."; };
    return !is_at_top(side) || std::ranges::count_if(stored_, is_at_top) == 1;
  }

  // Another CLI workspace of the same root and backend files. Null if there is none, or several roots fit.
  const DefinedSide* model_for(const StoredSide& side) const {
    const DefinedSide* model = nullptr;
    for (const DefinedSide& one : defined_) {
      const bool is_placed_alike = have_one_place(side, one) && may_be_one_state(side, one) && may_be_ours(side) &&
                                   side.stored.backend_config == one.defined.backend_config;
      if (side.cli_workspace.empty() || (!have_one_backend(side, one) && !is_placed_alike)) continue;
      if (model != nullptr && model->defined.root != one.defined.root) return nullptr;
      if (model == nullptr || selected(one.defined.cli_workspace).empty()) model = &one;
    }
    return model;
  }

  const Estate& base_;
  const Estate& edited_;
  const std::string& repository_;
  std::deque<DefinedTwice> pairs_;
  std::deque<StoredSide> stored_;
  std::deque<DefinedSide> defined_;
  std::vector<const StoredSide*> open_stored_;
  std::vector<const DefinedSide*> open_defined_;
  std::set<const DefinedTwice*> stand_ins_;  // replaced by the CLI workspaces that the store names
};

}  // namespace

std::filesystem::path top_of_estate(const TreeFiles& files, std::span<const StoredDefinition> stored) {
  std::filesystem::path best = files.checkout();
  std::size_t best_score = 0;
  for (std::filesystem::path above = best;; above = above.parent_path()) {
    const auto is_there = [&](const StoredDefinition& one) {
      return bare_root(files.base(), above, one.root).has_value();
    };
    const bool has_estate_file = files.base().kind_of(above / "tfreach.hcl") == ingest::FileSystem::Kind::file;
    const std::size_t score =
        2 * static_cast<std::size_t>(std::ranges::count_if(stored, is_there)) + (has_estate_file ? 1 : 0);
    if (score > best_score) std::tie(best, best_score) = std::pair(above, score);
    if (above == files.top()) break;
  }
  return best;
}

std::map<std::string, DefinedTwice> match_definitions(const Estate& base, const Estate& edited,
                                                      std::span<const StoredDefinition> stored,
                                                      const std::string& repository) {
  return StoreMatcher(base, edited, stored, repository).run();
}

std::string state_of(const DefinedWorkspace& defined) {
  ingest::Backend backend = defined.backend.value_or(ingest::Backend{.type = "local"});
  if (!defined.cli_workspace.empty()) backend.settings[ingest::kWorkspaceSetting] = defined.cli_workspace;
  return to_string(locate_state(backend, defined.root));
}

}  // namespace tfreach::preview
