tfreach_library(store tfreach_schema SQLiteCpp SQLite::SQLite3 PkgConfig::xxhash)
