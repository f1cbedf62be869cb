add_library(uclang-records STATIC bridge.cpp fields.c file.c merge.c parse.c records.c selectors.c)
target_link_libraries(uclang-records PUBLIC uclang-driver-lib uclang-policy-lib
                      PRIVATE uclang::llvm)
