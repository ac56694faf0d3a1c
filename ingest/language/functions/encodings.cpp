// Encodings, hashes and files. Their results seldom decide what else is read, so only their spread is kept.
#include <array>

#include "ingest/language/functions/function.hpp"

namespace tfreach::ingest {

std::span<const Function> encoding_functions() {
  static const auto kFunctions = [] {
    const Parameter text{Type::string()};
    const Parameter whole{Type::string(), OnUnknown::embeds};
    const Parameter anything{.on_unknown = OnUnknown::embeds, .allow_null = true, .allow_untyped = true};
    return std::vector<Function>{
        {.name = "base64decode", .parameters = {whole}, .result = Type::string()},
        {.name = "base64encode", .parameters = {whole}, .result = Type::string()},
        {.name = "base64gzip", .parameters = {whole}, .result = Type::string()},
        {.name = "base64sha256", .parameters = {whole}, .result = Type::string()},
        {.name = "base64sha512", .parameters = {whole}, .result = Type::string()},
        {.name = "md5", .parameters = {whole}, .result = Type::string()},
        {.name = "sha1", .parameters = {whole}, .result = Type::string()},
        {.name = "sha256", .parameters = {whole}, .result = Type::string()},
        {.name = "sha512", .parameters = {whole}, .result = Type::string()},
        {.name = "urlencode", .parameters = {whole}, .result = Type::string()},
        {.name = "file", .parameters = {text}, .result = Type::string()},
        {.name = "filebase64", .parameters = {text}, .result = Type::string()},
        {.name = "filebase64sha256", .parameters = {text}, .result = Type::string()},
        {.name = "filebase64sha512", .parameters = {text}, .result = Type::string()},
        {.name = "filemd5", .parameters = {text}, .result = Type::string()},
        {.name = "filesha1", .parameters = {text}, .result = Type::string()},
        {.name = "filesha256", .parameters = {text}, .result = Type::string()},
        {.name = "filesha512", .parameters = {text}, .result = Type::string()},
        {.name = "csvdecode", .parameters = {text}},
        {.name = "jsondecode", .parameters = {text}},
        {.name = "yamldecode", .parameters = {text}},
        {.name = "textdecodebase64", .parameters = {whole, whole}, .result = Type::string()},
        {.name = "textencodebase64", .parameters = {whole, whole}, .result = Type::string()},
        {.name = "uuidv5", .parameters = {whole, whole}, .result = Type::string()},
        {.name = "fileexists", .parameters = {text}, .result = Type::boolean()},
        {.name = "fileset", .parameters = {text, text}, .result = Type::set(Type::string())},
        {.name = "rsadecrypt", .parameters = {text, text}, .result = Type::string()},
        {.name = "jsonencode", .parameters = {anything}, .result = Type::string()},
        {.name = "yamlencode", .parameters = {anything}, .result = Type::string(), .never_null = false},
    };
  }();
  return kFunctions;
}

}  // namespace tfreach::ingest
