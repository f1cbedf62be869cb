add_library(uclang-records STATIC bridge.cpp fields.c merge.c outcomes.c parse.c records.c
            selectors.c)
target_link_libraries(uclang-records PUBLIC uclang-tools-lib PRIVATE uclang::llvm)
