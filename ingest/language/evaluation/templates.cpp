// `templatefile` and `templatestring`. A template is evaluated as any expression is, so its result has the traces of
// just those variables that it reads. With the template "${a}", `{a = x.id, b = y.id}` gives only the trace of `x.id`.
#include "ingest/language/evaluation/templates.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include "ingest/language/evaluation/evaluator.hpp"
#include "ingest/language/functions/files.hpp"
#include "ingest/language/functions/text_values.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/language/hcl/parser.hpp"
#include "schema/quoting.hpp"

namespace tfreach::ingest {
namespace {

// OpenTofu lets a template render another. Each level may be a deep expression, so few fit on the stack.
constexpr int kMaxTemplateNesting = 4;

// Whether the expression uses no variable but those in `names`. Terraform refuses a template that names a missing one,
// even in an arm that is not taken.
bool names_only(const hcl::Expr& expr, std::vector<std::string_view>& names) {
  if (expr.kind == hcl::ExprKind::variable) return std::find(names.begin(), names.end(), expr.text) != names.end();
  const bool binds = is_for(expr);
  for (const hcl::Expr& operand : expr.operands) {
    if (!names_only(operand, names)) return false;
    if (binds && &operand == expr.operands.data()) names.insert(names.end(), {expr.key_variable, expr.text});
  }
  if (binds) names.resize(names.size() - 2);
  return true;
}

bool reads_files(const hcl::Expr& expr) {
  if (expr.kind == hcl::ExprKind::call && (expr.text.starts_with("file") || expr.text.starts_with("template")))
    return true;
  return std::any_of(expr.operands.begin(), expr.operands.end(), reads_files);
}

const hcl::Expr& parsed_template(const std::string& source, EvaluationContext& context) {
  hcl::ExprPtr& parsed = context.templates[source];
  try {
    if (!parsed) parsed = std::make_shared<hcl::Expr>(hcl::parse_template(source));
  } catch (const hcl::SyntaxError&) {
    throw InvalidCall();
  }
  return *parsed;
}

class TemplateLevel {
 public:
  explicit TemplateLevel(int& nesting) : nesting_(nesting) {
    if (nesting_ == kMaxTemplateNesting) throw Unevaluable();
    ++nesting_;
  }
  TemplateLevel(const TemplateLevel&) = delete;
  ~TemplateLevel() { --nesting_; }

 private:
  int& nesting_;
};

Value render(const std::string& source, const Value& variables, EvaluationContext& context) {
  const TemplateLevel level(context.template_nesting);
  const hcl::Expr& expr = parsed_template(source, context);
  const Value::Members members = as_map(variables).bare().members();
  std::vector<Binding> bindings;
  std::vector<std::string_view> names;
  for (const auto& [name, value] : members) {
    std::string_view rest = name;
    if (take_name(rest).empty() || !rest.empty()) throw InvalidCall();
    bindings.push_back({name, value});
    names.emplace_back(name);
  }
  if (!names_only(expr, names)) throw InvalidCall();
  Scope empty;
  Value result = Evaluator(context, empty, std::move(bindings)).evaluate(expr);
  if (result.is(Value::Kind::null)) throw InvalidCall();
  return result;
}

// A template that is one interpolation gives that value, of whatever type.
Value templatefile(Arguments args) {
  return render(read_text_file(args[0].text(), args.context()), args[1], args.context());
}

Value templatestring(Arguments args) {
  if (reads_files(parsed_template(args[0].text(), args.context()))) throw Unevaluable();  // only OpenTofu allows it
  const Value result = render(args[0].text(), args[1], args.context());
  return result.is(Value::Kind::error) ? result : as_type(result, Type::string());
}

}  // namespace

const Function* find_any_function(std::string_view name) {
  static const Parameter kVariables{Type::any(), OnUnknown::rearranges};
  static const std::vector<Function> kTable{
      {.name = "templatefile",
       .parameters = {text_parameter(), kVariables},
       .result = Type::any(),
       .compute = templatefile},
      {.name = "templatestring",
       .parameters = {text_parameter(OnUnknown::embeds), kVariables},
       .result = Type::string(),
       .compute = templatestring},
  };
  for (const Function& function : kTable) {
    if (function.name == name) return &function;
  }
  return find_function(name);
}

}  // namespace tfreach::ingest
