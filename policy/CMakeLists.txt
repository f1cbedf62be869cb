add_library(uclang-policy-lib STATIC settings.c)
