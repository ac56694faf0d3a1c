tfreach_library(language tfreach_schema PkgConfig::re2)
