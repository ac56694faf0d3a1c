#include "ingest/read/document/bytes.hpp"

#include <archive.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <new>
#include <optional>
#include <system_error>

#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kChunk = std::size_t{64} << 10U;

// Past this much, a compressed document is measured before it is kept, so that a bomb costs no memory.
constexpr std::size_t kUnmeasuredSize = std::size_t{32} << 20U;

class OpenFile {
 public:
  explicit OpenFile(const std::string& path)
      : name_(path == "-" ? "standard input" : path),
        descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) fail();
  }
  ~OpenFile() { close(descriptor_); }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  const std::string& name() const { return name_; }

  struct stat status() const {
    struct stat result {};
    if (fstat(descriptor_, &result) != 0) fail();
    return result;
  }

  // Appends `size` bytes. False if the file ends first.
  bool append_to(std::string& bytes, std::size_t size) const {
    std::size_t filled = bytes.size();
    bytes.resize(filled + size);
    while (filled < bytes.size()) {
      const ssize_t count = read(descriptor_, bytes.data() + filled, bytes.size() - filled);
      if (count < 0) fail();
      if (count == 0) {
        bytes.resize(filled);
        return false;
      }
      filled += static_cast<std::size_t>(count);
    }
    return true;
  }

 private:
  [[noreturn]] void fail() const {
    throw WorkspaceError(fmt::format("{}: cannot be read: {}", name_, std::generic_category().message(errno)));
  }

  std::string name_;
  int descriptor_;
};

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

bool is_compressed(std::string_view bytes) {
  // gzip, zstd, and the skippable zstd frame with which pzstd starts.
  return is_gzip(bytes) || bytes.starts_with("\x28\xb5\x2f\xfd") || bytes.starts_with("\x50\x2a\x4d\x18");
}

// libarchive checks the checksums of zstd and zip, and skips those of gzip.
void check_gzip(std::string_view bytes, const std::string& name) {
  constexpr int kGzipFormat = 16 + MAX_WBITS;
  z_stream stream{};
  if (inflateInit2(&stream, kGzipFormat) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  std::array<Bytef, kChunk> discarded;
  // A file may hold several members, each with its own checksum.
  for (; is_gzip(bytes); inflateReset(&stream)) {
    for (int status = Z_OK; status != Z_STREAM_END;) {
      const std::size_t offered = std::min(bytes.size(), kChunk);
      stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));  // zlib does not write to it
      stream.avail_in = static_cast<uInt>(offered);
      stream.next_out = discarded.data();
      stream.avail_out = kChunk;
      status = inflate(&stream, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END) {
        throw WorkspaceError(name + ": the compressed data is damaged, and fails its checksum; export it again");
      }
      bytes.remove_prefix(offered - stream.avail_in);
    }
  }
}

class Decompressor {
 public:
  // Reads `bytes`, or the file `name` if there are none.
  Decompressor(const std::string& name, std::string_view bytes) : name_(name) {
    archive_read_support_filter_gzip(stream_.get());
    archive_read_support_filter_zstd(stream_.get());
    archive_read_support_format_raw(stream_.get());
    archive_read_support_format_empty(stream_.get());
    const int opened = bytes.empty() ? archive_read_open_filename(stream_.get(), name.c_str(), kChunk)
                                     : archive_read_open_memory(stream_.get(), bytes.data(), bytes.size());
    if (opened != ARCHIVE_OK || archive_filter_count(stream_.get()) < 2) fail();
    archive_entry* entry = nullptr;
    const int found = archive_read_next_header(stream_.get(), &entry);
    empty_ = found == ARCHIVE_EOF;
    if (found != ARCHIVE_OK && !empty_) fail();
  }

  // Empty at the end.
  std::string_view next() {
    const la_ssize_t count = empty_ ? 0 : archive_read_data(stream_.get(), chunk_.data(), chunk_.size());
    if (count < 0) fail();
    size_ += static_cast<std::size_t>(count);
    return {chunk_.data(), static_cast<std::size_t>(count)};
  }

  std::size_t size() const { return size_; }

 private:
  [[noreturn]] void fail() const {
    throw WorkspaceError(fmt::format(
        "{}: the compressed data is cut off or damaged after byte {} of its content; export it again", name_, size_));
  }

  const std::string& name_;
  std::unique_ptr<archive, decltype(&archive_read_free)> stream_{archive_read_new(), archive_read_free};
  std::array<char, kChunk> chunk_;
  std::size_t size_ = 0;
  bool empty_ = false;
};

std::string decompress(std::string_view bytes, const std::string& name, std::size_t max_size) {
  std::string text;
  Decompressor first(name, bytes);
  for (auto chunk = first.next(); !chunk.empty(); chunk = first.next()) {
    if (first.size() > max_size) refuse_size(name, max_size);
    if (first.size() <= kUnmeasuredSize) text.append(chunk);
  }
  check_gzip(bytes, name);
  if (text.size() == first.size()) return text;
  text.clear();
  text.reserve(first.size() + kPadding);
  Decompressor second(name, bytes);
  for (auto chunk = second.next(); !chunk.empty(); chunk = second.next()) text.append(chunk);
  return text;
}

// Turns the bytes into UTF-8 by RapidJSON's stream, which honours a byte-order mark. It converts as much as is well
// formed, and returns where the rest starts, if there is any.
std::optional<std::size_t> decode_in_place(std::string& bytes) {
  using ToUtf8 = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
  rapidjson::MemoryStream raw(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> in(raw);
  if (!in.HasBOM()) return std::nullopt;
  if (in.GetType() == rapidjson::kUTF8) {
    bytes.erase(0, 3);
    return std::nullopt;
  }
  rapidjson::StringBuffer out;
  std::optional<std::size_t> rest;
  while (!rest && (in.Tell() < bytes.size() || in.Peek() != 0)) {
    const std::size_t at = in.Tell() - sizeof(char16_t);  // the stream reads one unit ahead
    if (!ToUtf8::Transcode(in, out)) rest = at;
  }
  bytes.assign(out.GetString(), out.GetSize());
  return rest;
}

}  // namespace

void refuse_size(const std::string& name, std::size_t max_size) {
  constexpr std::array<std::string_view, 4> kUnits{"bytes", "KiB", "MiB", "GiB"};
  std::size_t unit = 0;
  for (; unit + 1 < kUnits.size() && max_size % 1024 == 0; ++unit) max_size /= 1024;
  throw WorkspaceError(fmt::format("{}: larger than the limit of {} {} for one document; --max-size raises it", name,
                                   max_size, kUnits[unit]));
}

std::string read_bytes(const std::string& path, std::size_t max_size) {
  const OpenFile file(path);
  const struct stat before = file.status();
  std::string bytes;
  if (!S_ISREG(before.st_mode)) {
    while (bytes.size() < max_size && file.append_to(bytes, std::min(kChunk, max_size - bytes.size()))) continue;
    if (std::string more; file.append_to(more, 1)) refuse_size(file.name(), max_size);
    return bytes;
  }
  const auto size = static_cast<std::size_t>(before.st_size);
  if (size > max_size) refuse_size(file.name(), max_size);
  bytes.reserve(size + kPadding);
  const bool grew = file.append_to(bytes, size + 1);
  const struct stat after = file.status();
  if (grew || after.st_size != before.st_size || after.st_mtim.tv_sec != before.st_mtim.tv_sec ||
      after.st_mtim.tv_nsec != before.st_mtim.tv_nsec) {
    throw WorkspaceError(file.name() + ": changed while it was being read; ingest it again once it is written");
  }
  return bytes;
}

std::string unpack_text(std::string bytes, const std::string& name, std::size_t max_size) {
  if (is_compressed(bytes)) bytes = decompress(bytes, name, max_size);
  if (const auto rest = decode_in_place(bytes)) {
    throw WorkspaceError(
        fmt::format("{}: the UTF-16 text is cut off or damaged at byte {}; export it again", name, *rest));
  }
  return bytes;
}

Head read_head(const std::string& path, std::size_t size) {
  Head head;
  head.whole = !OpenFile(path).append_to(head.text, size);
  if (is_compressed(head.text)) {
    Decompressor stream(path, {});
    head = {};
    while (!head.whole && head.text.size() < size) {
      const std::string_view chunk = stream.next();
      head.text.append(chunk);
      head.whole = chunk.empty();
    }
  }
  decode_in_place(head.text);  // a head may end inside a character
  return head;
}

bool is_zip(std::string_view bytes) { return bytes.starts_with("PK\x03\x04"); }

}  // namespace tfreach::ingest
