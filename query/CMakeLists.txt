tfreach_library(query tfreach_store PkgConfig::re2)
