// Paths, and the functions that read files. They reach the disk only through DataFiles.
#include "ingest/language/functions/files.hpp"

#include <re2/re2.h>

#include <set>
#include <vector>

#include "ingest/language/functions/text_values.hpp"
#include "ingest/language/text/bytes.hpp"
#include "ingest/language/text/hashes.hpp"
#include "ingest/language/text/paths.hpp"
#include "ingest/language/text/unicode.hpp"

namespace tfreach::ingest {
namespace {

using FileKind = DataFiles::Kind;

constexpr std::size_t kFileBytesOfStep = 256;

// `~` is the home directory of whoever ran Terraform, which we cannot see. Terraform refuses `~user`.
bool is_in_home(const std::string& path) {
  if (path.starts_with('~') && path != "~" && !path.starts_with("~/") && !path.starts_with("~\\")) throw InvalidCall();
  return path.starts_with('~');
}

// Null where we cannot see the files at this path.
DataFiles* files_for(const std::string& path, const EvaluationContext& context) {
  return is_in_home(path) ? nullptr : context.files;
}

[[noreturn]] void give_up_on(const std::string& path, EvaluationContext& context) {
  context.unread_files.insert(text::clean_path(path));
  throw Unevaluable();
}

// A file that is missing here may have been there for Terraform, which a build step often makes. So that is no error.
const std::string* find_bytes(const std::string& path, EvaluationContext& context) {
  DataFiles* files = files_for(path, context);
  if (files == nullptr) return nullptr;
  const std::string* bytes = files->read(path);
  if (bytes == nullptr && files->kind_of(path) == FileKind::directory) throw InvalidCall();
  return bytes;
}

// A hash or an encoding of a file seldom decides what else is read. So a file that is missing is not noted, and one
// large archive in many modules is not allowed to use up the steps that the rest needs.
const std::string& bytes_to_encode(Arguments args) {
  const std::string* bytes = find_bytes(args[0].text(), args.context());
  constexpr std::size_t kLargestShare = 100;
  if (bytes == nullptr || bytes->size() / kFileBytesOfStep > args.context().steps_left / kLargestShare)
    throw Unevaluable();
  args.context().spend(bytes->size() / kFileBytesOfStep);
  return *bytes;
}

template <text::Hash hash, auto spell>
Value hash_of_file(Arguments args) {
  return Value::string(spell(text::hash_of(hash, bytes_to_encode(args))));
}

Value fileexists(Arguments args) {
  const std::string& path = args[0].text();
  DataFiles* files = files_for(path, args.context());
  const FileKind kind = files != nullptr ? files->kind_of(path) : FileKind::unknown;
  if (kind == FileKind::unknown) give_up_on(path, args.context());
  if (kind == FileKind::directory) throw InvalidCall();
  return Value::boolean(kind == FileKind::file);
}

// Follows a pattern through the directories, a step at a time: each takes the paths so far to those that it allows.
class Glob {
 public:
  explicit Glob(EvaluationContext& context) : context_(context) {}

  std::set<std::string> files(const std::string& pattern) {
    std::set<std::string> paths{pattern.starts_with('/') ? "/" : "."};
    for (const std::string& step : text::path_steps(pattern)) {
      paths = step == "**" ? with_descendants(paths) : children(paths, step);
    }
    std::erase_if(paths, [&](const std::string& path) { return kind_of(path) != FileKind::file; });
    return paths;
  }

 private:
  FileKind kind_of(const std::string& path) {
    context_.spend(1);
    const FileKind kind = context_.files->kind_of(path);
    if (kind == FileKind::unknown) give_up_on(path, context_);
    return kind;
  }

  std::vector<std::string> names_in(const std::string& path) {
    if (kind_of(path) != FileKind::directory) return {};
    auto names = context_.files->list(path);
    if (!names) give_up_on(path, context_);
    context_.spend(names->size());
    return std::move(*names);
  }

  std::set<std::string> children(const std::set<std::string>& paths, const std::string& step) {
    std::set<std::string> found;
    if (step.find_first_of("*?[") == std::string::npos) {
      for (const std::string& path : paths) found.insert(text::join_paths(path, step));
      return found;
    }
    const RE2 allowed(text::regex_of_glob(step).value_or("("), RE2::Quiet);
    if (!allowed.ok()) throw Unevaluable();  // Terraform fails only if a name gets as far as the fault
    for (const std::string& path : paths) {
      for (const std::string& name : names_in(path)) {
        if (RE2::FullMatch(name, allowed)) found.insert(text::join_paths(path, name));
      }
    }
    return found;
  }

  std::set<std::string> with_descendants(const std::set<std::string>& paths) {
    std::set<std::string> found;
    std::vector<std::string> pending;
    for (const std::string& path : paths) {
      if (kind_of(path) == FileKind::directory) pending.push_back(path);
    }
    while (!pending.empty()) {
      const std::string path = std::move(pending.back());
      pending.pop_back();
      if (!found.insert(path).second) continue;
      for (const std::string& name : names_in(path)) pending.push_back(text::join_paths(path, name));
    }
    return found;
  }

  EvaluationContext& context_;
};

Value fileset(Arguments args) {
  const std::string directory = text::clean_path(args[0].text());
  if (args.context().files == nullptr) give_up_on(directory, args.context());
  const auto patterns = text::expand_braces(text::join_paths(directory, args[1].text()));
  // Terraform and OpenTofu differ on what a backslash does.
  if (!patterns || (directory + args[1].text()).find('\\') != std::string::npos) throw Unevaluable();
  std::vector<Value> names;
  for (const std::string& pattern : *patterns) {
    for (const std::string& path : Glob(args.context()).files(pattern)) {
      names.push_back(Value::string(text::relative_path(path, directory)));
    }
  }
  return Value::set(Type::string(), std::move(names));
}

Value abspath(Arguments args) {
  const std::string& path = args[0].text();
  if (path.starts_with('/')) return Value::string(text::clean_path(path));
  DataFiles* files = args.context().files;
  const auto directory = files != nullptr ? files->working_directory() : std::nullopt;
  if (!directory) throw Unevaluable();
  return Value::string(text::join_paths(*directory, path));
}

Value pathexpand(Arguments args) {
  if (is_in_home(args[0].text())) throw Unevaluable();
  return args[0].bare();
}

}  // namespace

const std::string& read_text_file(const std::string& path, EvaluationContext& context) {
  const std::string* bytes = find_bytes(path, context);
  if (bytes == nullptr) give_up_on(path, context);
  context.spend(bytes->size() / kFileBytesOfStep);
  if (!text::is_utf8(*bytes)) throw InvalidCall();
  return *bytes;
}

std::span<const Function> file_functions() {
  using text::Hash;
  const auto of_path = [](std::string_view name, Value (*compute)(Arguments)) {
    return text_function(name, 1, OnUnknown::derives, compute);
  };
  static const std::vector<Function> kTable{
      of_path("abspath", abspath),
      of_path("basename", [](Arguments a) { return Value::string(text::base_name(a[0].text())); }),
      of_path("dirname", [](Arguments a) { return Value::string(text::directory_name(a[0].text())); }),
      of_path("file", [](Arguments a) { return Value::string(read_text_file(a[0].text(), a.context())); }),
      of_path("filebase64", [](Arguments a) { return Value::string(text::to_base64(bytes_to_encode(a))); }),
      of_path("filebase64sha256", hash_of_file<Hash::sha256, text::to_base64>),
      of_path("filebase64sha512", hash_of_file<Hash::sha512, text::to_base64>),
      {.name = "fileexists", .parameters = {text_parameter()}, .result = Type::boolean(), .compute = fileexists},
      of_path("filemd5", hash_of_file<Hash::md5, text::to_hex>),
      {.name = "fileset",
       .parameters = {text_parameter(), text_parameter()},
       .result = Type::set(Type::string()),
       .compute = fileset},
      of_path("filesha1", hash_of_file<Hash::sha1, text::to_hex>),
      of_path("filesha256", hash_of_file<Hash::sha256, text::to_hex>),
      of_path("filesha512", hash_of_file<Hash::sha512, text::to_hex>),
      of_path("pathexpand", pathexpand),
  };
  return kTable;
}

}  // namespace tfreach::ingest
