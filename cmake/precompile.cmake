# Most of the time of compiling the bridges goes into parsing LLVM's headers. The compiler has to be
# of clang-tidy's version, since that reads the same precompiled headers.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^22\\.")
  function(precompile target)
    list(TRANSFORM ARGN REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>" OUTPUT_VARIABLE headers)
    target_precompile_headers(${target} PRIVATE ${headers})
  endfunction()
  precompile(uclang-llvm llvm/Analysis/ScalarEvolution.h llvm/IR/DebugInfoMetadata.h
             llvm/Passes/PassBuilder.h llvm/Target/TargetMachine.h llvm/Transforms/Utils/LoopUtils.h)
  precompile(uclang-clang clang/AST/RecursiveASTVisitor.h clang/Frontend/CompilerInstance.h
             clang/Lex/Preprocessor.h llvm/IR/Module.h)
endif()
