tfreach_library(read tfreach_workspace simdjson::simdjson ${archive_libraries} ZLIB::ZLIB PkgConfig::xxhash)
