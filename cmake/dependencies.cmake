find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 3.38 REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(CLI11 REQUIRED)
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(hogweed REQUIRED IMPORTED_TARGET hogweed nettle gmp)
pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr>=4.1)
pkg_check_modules(rapidjson REQUIRED IMPORTED_TARGET RapidJSON)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# Each shared library adds to the time that every command takes to start, so this small one is static where it can be.
find_library(yaml_library NAMES libyaml.a yaml REQUIRED)

# The shared libarchive loads libxml2 and ICU, for formats that we do not read: 30 MB, and 1.4 ms of a 5.8 ms start.
# So take the parts that we use from the static one, where it and the libraries behind it are installed.
include(CheckCXXSourceCompiles)
set(archive_libraries -l:libarchive.a z zstd lzma bz2 nettle)
block()
  set(CMAKE_REQUIRED_LIBRARIES ${archive_libraries})
  check_cxx_source_compiles([[
    #include <archive.h>
    int main() {
      archive* in = archive_read_new();
      return archive_read_support_filter_gzip(in) + archive_read_support_filter_zstd(in) +
             archive_read_support_format_zip_seekable(in);
    }]] TFREACH_STATIC_LIBARCHIVE)
endblock()
if(NOT TFREACH_STATIC_LIBARCHIVE)
  set(archive_libraries LibArchive::LibArchive)
endif()
