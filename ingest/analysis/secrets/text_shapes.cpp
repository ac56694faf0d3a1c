#include "ingest/analysis/secrets/text_shapes.hpp"

#include <algorithm>

#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kShortestMixedWord = 7;  // names mix letters and digits in short words: `ec2`, `k8s`
constexpr std::size_t kShortestPassword = 8;
constexpr std::size_t kShortestKey = 16;
constexpr std::size_t kShortestBase64Key = 32;
constexpr std::size_t kBase64OfMd5 = 22;

// How many characters of each class a text has, and how often one class follows another.
struct CharacterMix {
  explicit CharacterMix(std::string_view text) : size(text.size()) {
    const std::size_t* previous = nullptr;
    for (const char c : text) {
      std::size_t* count = is_lower(c) ? &lower : is_digit(c) ? &digits : is_upper(c) ? &upper : &symbols;
      ++*count;
      if (previous != nullptr && previous != count) ++changes;
      if (previous != count && count == &digits) ++numbers;
      previous = count;
    }
  }

  // Random base64 is two fifths of each case and changes class at most steps. CamelCase names and hex ids are neither,
  // and a path of short words has far more slashes.
  bool is_random_base64() const {
    return upper * 4 >= size && lower * 4 >= size && changes * 3 >= size && symbols * 8 <= size;
  }

  // A short run needs more: `AWSCloudTrailAclCheck` passes that test.
  bool is_short_random_base64() const { return is_random_base64() && changes * 5 >= size * 2; }

  bool has_letters_and_digits() const { return digits > 0 && upper + lower > 0; }

  std::size_t size;
  std::size_t upper = 0;
  std::size_t lower = 0;
  std::size_t digits = 0;
  std::size_t symbols = 0;
  std::size_t changes = 0;
  std::size_t numbers = 0;  // runs of digits
};

// `rest` is what follows the run.
bool is_base64_digest(std::size_t size, std::string_view rest) {
  const std::string_view padding = size == kBase64OfMd5 || size == 38 || size == 86 ? "=="
                                   : size == 27 || size == 43                       ? "="
                                                                                    : "";
  if (padding.empty() || !rest.starts_with(padding)) return false;
  return rest.size() == padding.size() || !is_letter_or_digit(rest[padding.size()]);
}

}  // namespace

bool is_plain(std::string_view text) {
  if (text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_./:, ") != std::string_view::npos) return false;
  const std::vector<TextSpan> words = runs_of(text, kShortestMixedWord, is_letter_or_digit);
  return std::none_of(words.begin(), words.end(),
                      [&](TextSpan word) { return CharacterMix(word.in(text)).has_letters_and_digits(); });
}

bool is_keyword_like(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return is_lower(c) || is_upper(c) || c == '_'; });
}

bool looks_like_key(std::string_view text) {
  for (const TextSpan run : runs_of(text, kShortestKey, is_letter_or_digit)) {
    const std::string_view word = run.in(text);
    const CharacterMix mix(word);
    const bool is_hex = std::ranges::all_of(word, is_hex_digit);
    if ((is_hex && mix.has_letters_and_digits()) || mix.numbers >= 3 || mix.is_short_random_base64()) return true;
  }
  const auto is_url_safe = [](char c) { return is_letter_or_digit(c) || c == '-' || c == '_'; };
  const std::vector<TextSpan> runs = runs_of(text, kShortestKey, is_url_safe);
  return std::any_of(runs.begin(), runs.end(),
                     [&](TextSpan run) { return CharacterMix(run.in(text)).is_short_random_base64(); });
}

bool looks_like_password(std::string_view word) {
  if (word.size() < kShortestPassword || is_plain(word)) return false;
  const CharacterMix mix(word);
  const bool has_symbol = word.find_first_of("!#%&+-?@^~") != std::string_view::npos;
  return mix.has_letters_and_digits() || (mix.upper > 0 && mix.lower > 0 && has_symbol);
}

std::vector<TextSpan> find_random_base64(std::string_view text) {
  std::vector<TextSpan> runs =
      runs_of(text, kBase64OfMd5, [](char c) { return is_letter_or_digit(c) || c == '+' || c == '/'; });
  std::erase_if(runs, [&](TextSpan run) {
    if (is_base64_digest(run.size(), text.substr(run.end))) return is_plain(run.in(text));
    return run.size() < kShortestBase64Key || !CharacterMix(run.in(text)).is_random_base64();
  });
  return runs;
}

std::vector<TextSpan> find_hex_digests(std::string_view text) {
  std::vector<TextSpan> runs = runs_of(text, kHexDigitsOfMd5, is_lower_hex);
  std::erase_if(runs, [](TextSpan run) {
    const std::size_t bits = run.size() * 4;
    return bits != 128 && bits != 160 && bits != 224 && bits != 256 && bits != 384 && bits != 512;
  });
  return runs;
}

}  // namespace tfreach::ingest
