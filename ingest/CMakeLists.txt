tfreach_library(ingest tfreach_schema simdjson::simdjson LibArchive::LibArchive PkgConfig::re2 PkgConfig::xxhash Threads::Threads)
