tfreach_library(language tfreach_schema PkgConfig::mpfr PkgConfig::re2 PkgConfig::xxhash
                PkgConfig::hogweed PkgConfig::rapidjson PkgConfig::utf8proc ZLIB::ZLIB ${yaml_library})
