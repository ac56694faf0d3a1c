// Encodings, hashes and files. Their results seldom decide what else is read, so only their spread is kept.
#include <array>

#include "ingest/language/functions/function.hpp"

namespace tfreach::ingest {
namespace {

constexpr Passing kEmbeds = Passing::embeds;

// `templatefile` and `templatestring` are not here: whether a variable is used depends on the template.
constexpr auto kEncodingFunctions = std::to_array<Function>({
    {"base64decode", 1, kEmbeds},
    {"base64encode", 1, kEmbeds},
    {"base64gzip", 1, kEmbeds},
    {"base64sha256", 1, kEmbeds},
    {"base64sha512", 1, kEmbeds},
    {"csvdecode"},
    {"file"},
    {"filebase64"},
    {"filebase64sha256"},
    {"filebase64sha512"},
    {"fileexists"},
    {"filemd5"},
    {"fileset"},
    {"filesha1"},
    {"filesha256"},
    {"filesha512"},
    {"jsondecode"},
    {"jsonencode", 1, kEmbeds},
    {"md5", 1, kEmbeds},
    {"rsadecrypt"},
    {"sha1", 1, kEmbeds},
    {"sha256", 1, kEmbeds},
    {"sha512", 1, kEmbeds},
    {"textdecodebase64", 2, kEmbeds},
    {"textencodebase64", 2, kEmbeds},
    {"urlencode", 1, kEmbeds},
    {"uuidv5", 2, kEmbeds},
    {"yamldecode"},
    {"yamlencode", 1, kEmbeds},
});

}  // namespace

std::span<const Function> encoding_functions() { return kEncodingFunctions; }

}  // namespace tfreach::ingest
