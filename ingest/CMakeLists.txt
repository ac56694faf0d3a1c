tfreach_library(ingest tfreach_schema simdjson::simdjson ${archive_libraries} PkgConfig::re2 PkgConfig::xxhash Threads::Threads)
