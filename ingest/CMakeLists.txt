tfreach_library(ingest tfreach_schema simdjson::simdjson ${archive_libraries} ZLIB::ZLIB PkgConfig::re2 PkgConfig::xxhash Threads::Threads)
