#include "ingest/analysis/secrets/secret_literals.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "ingest/analysis/secrets/masking.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/workspace/traversal.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

using hcl::Expr;
using hcl::ExprKind;

constexpr std::size_t kShortestSecret = 4;
constexpr std::string_view kPassingFunctions[] = {"sensitive", "nonsensitive", "coalesce",     "try",        "tostring",
                                                  "tolist",    "toset",        "tomap",        "merge",      "concat",
                                                  "trimspace", "base64encode", "base64decode", "jsonencode", "bcrypt"};

// A name only suggests a secret: `secrets = [{ name = "db" }]` holds none, and taking `db` for one would hide every
// identifier that equals it. So a name covers a single value, and only a declaration covers a collection.
// A sensitive output, or the map of a secret store, may hold `copies` of what is public, which the judge tells apart.
enum class Reach { scalar, collection, copies };

// The variables, locals, outputs and module calls in the files of one folder. Overrides may give a name several.
class WrittenBlocks {
 public:
  struct Written {
    const Expr* value = nullptr;
    const hcl::Body* body = nullptr;  // null for a local
  };
  using Name = std::pair<NodeKind, std::string_view>;

  explicit WrittenBlocks(const std::vector<SourceFile>& files) {
    for (const SourceFile& file : files) {
      for (const hcl::Block& block : file.body.blocks) add(block);
    }
  }

  const std::vector<Written>& find(const Name& name) const {
    static const std::vector<Written> kNotWritten;
    const auto found = all.find(name);
    return found == all.end() ? kNotWritten : found->second;
  }

  std::map<Name, std::vector<Written>> all;

 private:
  void add(const hcl::Block& block) {
    if (block.type == "locals") {
      for (const hcl::Attribute& local : block.body.attributes) {
        all[{NodeKind::local, local.name}].push_back({local.expr.get()});
      }
    }
    const auto add_named = [&](std::string_view type, NodeKind kind, std::string_view value) {
      if (block.type != type || block.labels.empty()) return;
      all[{kind, block.labels.front()}].push_back({hcl::find_attribute(block.body, value).get(), &block.body});
    };
    add_named("variable", NodeKind::variable, "default");
    add_named("output", NodeKind::output, "value");
    add_named("module", NodeKind::module, "");
  }
};

bool is_declared_sensitive(const hcl::Body* body) {
  const auto is_set = [&](std::string_view name) {
    return hcl::literal_text(hcl::find_attribute(*body, name).get()) == "true";
  };
  return body != nullptr && (is_set("sensitive") || is_set("ephemeral"));
}

class SecretFinder {
 public:
  SecretFinder(const Workspace& workspace, ValueJudge& judge, ById<NodeId, bool>& secret_blocks)
      : workspace_(workspace), judge_(judge), secret_blocks_(secret_blocks) {
    for (const Module& module : workspace.configuration.modules) {
      if (module.files) add_module(module.path, *module.files);
    }
    for (const ParsedModule& module : workspace.rejected_source) add_module(module.path, *module.files);
  }

  void run() {
    for (const auto& entry : modules_) search_module(entry);
    while (!pending_.empty()) {
      const SecretExpr secret = pending_.back();
      pending_.pop_back();
      module_ = secret.module;
      take(*secret.expr, secret.reach, secret.name);
    }
  }

 private:
  struct Folder {
    const std::vector<SourceFile>* files;
    const WrittenBlocks* blocks;
  };
  using CalledFolder = std::pair<const ModulePath, Folder>;

  struct SecretExpr {
    const CalledFolder* module;  // in which it stands
    const Expr* expr;
    Reach reach;
    std::string_view name;
  };

  void add_module(const ModulePath& path, const std::vector<SourceFile>& files) {
    modules_.emplace(path, Folder{&files, &blocks_.try_emplace(&files, files).first->second});
  }

  void search_module(const CalledFolder& module) {
    module_ = &module;
    for (const auto& [name, definitions] : module.second.blocks->all) {
      if (name.first == NodeKind::module) continue;
      const bool is_sensitive = std::any_of(definitions.begin(), definitions.end(),
                                            [](const auto& written) { return is_declared_sensitive(written.body); });
      if (is_sensitive) mark(name, name.first == NodeKind::output ? Reach::copies : Reach::collection);
      if (is_secret_name(name.second)) mark(name, Reach::scalar);
    }
    for (const SourceFile& file : *module.second.files) {
      search(file.body);
      for (const hcl::Block& block : file.body.blocks) search_payloads(block);
    }
    if (!module.first.empty()) return;
    for (const SourceFile& file : workspace_.var_files) search(file.body);
  }

  void search_payloads(const hcl::Block& block) {
    if (block.type != "resource" || block.labels.empty()) return;
    for (const std::string_view payload : names_under(Convention::secret_payload, block.labels.front())) {
      const hcl::ExprPtr value = hcl::find_attribute(block.body, payload);
      const std::string_view kind = hcl::literal_text(hcl::find_attribute(block.body, "type").get());
      // Where the kind is computed, only a recorded value tells it.
      const bool is_unsure = kind.empty() && !names_under(Convention::clear_kind, block.labels.front()).empty();
      if (!value || is_unsure || !is_secret_payload(block.labels.front(), payload, kind)) continue;
      take(*value, Reach::scalar, payload);
      take(*value, Reach::copies, payload);
    }
  }

  void follow(const CalledFolder& module, const Expr* expr, Reach reach, std::string_view name) {
    if (expr != nullptr && followed_.insert({&module, expr, reach}).second) {
      pending_.push_back({&module, expr, reach, name});
    }
  }

  // A variable takes its value from its default, and from the call of its module or what the root module is given.
  void mark(const WrittenBlocks::Name& block, Reach reach) {
    const auto& [kind, name] = block;
    const ModulePath& path = module_->first;
    const std::optional<NodeId> node = workspace_.find_node({path, kind, "", std::string(name)});
    if (node && (reach != Reach::copies || kind == NodeKind::output)) secret_blocks_[*node] = true;
    for (const auto& written : module_->second.blocks->find(block)) follow(*module_, written.value, reach, name);
    if (kind != NodeKind::variable) return;
    if (path.empty()) return take_given(name, reach);
    const auto caller = modules_.find(ModulePath(path.begin(), path.end() - 1));
    if (caller == modules_.end()) return;
    for (const auto& call : caller->second.blocks->find({NodeKind::module, path.back().name})) {
      follow(*caller, hcl::find_attribute(*call.body, name).get(), reach, name);
    }
  }

  void take_given(std::string_view variable, Reach reach) {
    for (const SourceFile& file : workspace_.var_files) {
      follow(*module_, hcl::find_attribute(file.body, variable).get(), reach, variable);
    }
    const auto given = workspace_.variables.find(std::string(variable));
    if (given == workspace_.variables.end()) return;
    if (reach == Reach::collection) judge_.add_secret(given->second);
    if (reach == Reach::scalar && given->second.is_string()) take_text(given->second.text(), reach, variable);
  }

  void search(const hcl::Body& body) {
    for (const hcl::Attribute& attribute : body.attributes) {
      search_member(name_of_member(body, attribute.name), *attribute.expr);
    }
    for (const hcl::Block& block : body.blocks) search(block.body);
  }

  void search(const Expr& expr) {
    if (expr.kind == ExprKind::call && expr.text == "sensitive") take(expr, Reach::collection, {});
    if (expr.kind != ExprKind::object) {
      for (const Expr& operand : expr.operands) search(operand);
      return;
    }
    for (std::size_t i = 0; i < expr.operands.size(); i += 2) {
      search_member(name_of_member(expr, hcl::literal_text(&expr.operands[i])), expr.operands[i + 1]);
    }
  }

  void search_member(std::string_view name, const Expr& value) {
    if (is_secret_name(name)) take(value, Reach::scalar, name);
    search(value);
  }

  // The expression's value is a secret. Only what passes into it whole is taken: a part of a template may be a name.
  void take(const Expr& expr, Reach reach, std::string_view name) {
    switch (expr.kind) {
      case ExprKind::number:
        if (reach != Reach::scalar && expr.text.size() >= kShortestSecretNumber) take_text(expr.text, reach, name);
        break;
      case ExprKind::string: take_text(expr.text, reach, name); break;
      case ExprKind::attribute: take_named(expr, reach); break;
      case ExprKind::parentheses: take_operands(expr, reach, name, 0); break;
      case ExprKind::conditional: take_operands(expr, reach, name, 1); break;
      case ExprKind::tuple:
        if (reach != Reach::scalar) take_operands(expr, reach, name, 0);
        break;
      case ExprKind::object:
        if (reach != Reach::scalar) take_members(expr, reach);
        break;
      case ExprKind::call:
        if (std::count(std::begin(kPassingFunctions), std::end(kPassingFunctions), expr.text) > 0) {
          take_operands(expr, reach, name, 0);
        }
        break;
      default: break;
    }
  }

  void take_operands(const Expr& expr, Reach reach, std::string_view name, std::size_t first) {
    for (std::size_t i = first; i < expr.operands.size(); ++i) take(expr.operands[i], reach, name);
  }

  void take_members(const Expr& object, Reach reach) {
    for (std::size_t i = 0; i < object.operands.size(); i += 2) {
      take(object.operands[i + 1], reach, name_of_member(object, hcl::literal_text(&object.operands[i])));
    }
  }

  void take_text(std::string_view text, Reach reach, std::string_view name) {
    if (text == "true" || text == "false") return;
    if (reach == Reach::copies) {
      if (!is_descriptive_name(name) || !is_plain(text)) judge_.add_suspect(name, text, Suspicion::marked);
    } else if (reach == Reach::collection || (text.size() >= kShortestSecret && !points_at_secret(text))) {
      judge_.add_secret(text);
    }
  }

  void take_named(const Expr& expr, Reach reach) {
    const Traversal traversal(expr);
    const std::optional<Reference> reference = traversal.reference();
    if (!reference || !reference->subject.type.empty() || reference->subject.kind == NodeKind::module) return;
    const auto block = module_->second.blocks->all.find({reference->subject.kind, reference->subject.name});
    if (block == module_->second.blocks->all.end()) return;
    if (traversal.steps.size() == 1) return mark(block->first, reach);
    for (const auto& written : block->second) {
      const Expr* part = written.value;
      for (std::size_t i = 1; i < traversal.steps.size() && part != nullptr; ++i) {
        part = hcl::find_member(*part, traversal.steps[i]->text);
      }
      follow(*module_, part, reach, traversal.steps.back()->text);
    }
  }

  const Workspace& workspace_;
  ValueJudge& judge_;
  ById<NodeId, bool>& secret_blocks_;
  std::map<const std::vector<SourceFile>*, WrittenBlocks> blocks_;  // shared by the calls of one folder
  std::map<ModulePath, Folder> modules_;
  const CalledFolder* module_ = nullptr;  // whose names the expression at hand uses
  std::set<std::tuple<const CalledFolder*, const Expr*, Reach>> followed_;
  std::vector<SecretExpr> pending_;
};

}  // namespace

void add_secret_literals(const Workspace& workspace, ValueJudge& judge, ById<NodeId, bool>& secret_blocks) {
  SecretFinder(workspace, judge, secret_blocks).run();
}

}  // namespace tfreach::ingest
