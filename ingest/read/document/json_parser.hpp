#pragma once

#include <simdjson.h>

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "ingest/read/document/bytes.hpp"

// simdjson's header is slow to compile, so only source files of this folder include this one.
namespace tfreach::ingest {

static_assert(kPadding >= simdjson::SIMDJSON_PADDING);

// Borrows this thread's parser for one document, so that many small documents share one set of buffers.
class JsonParser {
 public:
  JsonParser() : parser_(idle() ? std::move(idle()) : std::make_unique<simdjson::ondemand::parser>()) {}
  JsonParser(const JsonParser&) = delete;
  JsonParser& operator=(const JsonParser&) = delete;

  // The buffers are about as large as the document, and the analysis of a large one needs that memory.
  ~JsonParser() {
    constexpr std::size_t kLargestKept = std::size_t{4} << 20U;
    if (parser_->capacity() <= kLargestKept) idle() = std::move(parser_);
  }

  // From `begin` to the end of the text, which has kPadding spare capacity.
  simdjson::error_code start(const std::string& text, std::size_t begin, simdjson::ondemand::document& root) {
    return parser_->iterate(text.data() + begin, text.size() - begin, text.capacity() - begin).get(root);
  }

 private:
  static std::unique_ptr<simdjson::ondemand::parser>& idle() {
    thread_local std::unique_ptr<simdjson::ondemand::parser> parser;
    return parser;
  }

  std::unique_ptr<simdjson::ondemand::parser> parser_;
};

}  // namespace tfreach::ingest
