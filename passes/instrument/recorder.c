/* Each module gets a private function that does this:
 *
 *   if (trips < 1) return;
 *   if (!*mapping) { fd = openat(path); *mapping = mmap(fd, MAP_SHARED); close(fd); }
 *   if (*mapping is no error) atomically bins[min(trips, last)] += trips;
 *
 * The counts go straight to a shared file, so threads, forked children and libraries all add to
 * one histogram, and nothing has to happen at exit. It makes its own system calls, so it needs no
 * library, leaves errno alone, and cannot meet a user's function of the same name. */
#include "passes/instrument/recorder.h"
#include "policy/tuning.h"
#include <fnmatch.h>
#include <llvm-c/Target.h>

#define RECORDER_NAME "uclang.record_trips"

/* Linux's values, which are the same on both targets. */
enum { NO_DIRECTORY = -100, READ_WRITE_CLOSE_ON_EXEC = 0x80002, READABLE_WRITABLE = 3, SHARED = 1 };
enum { LAST_ERROR = 4095, CALL_OPERANDS = 7 };

static const struct system {
  const char *triples;
  const char *instruction, *constraints; /* For the call's number and six arguments. */
  int openat, mmap, close;
} systems[] = {
    {"x86_64-*linux*", "syscall",
     "={rax},{rax},{rdi},{rsi},{rdx},{r10},{r8},{r9},~{rcx},~{r11},~{flags},~{memory}", 257, 9, 3},
    {"aarch64-*linux*", "svc #0", "={x0},{x8},{x0},{x1},{x2},{x3},{x4},{x5},~{memory}", 56, 222,
     57},
};

static const struct system *system_of(LLVMModuleRef module) {
  for (size_t i = 0; i < sizeof systems / sizeof *systems; i++)
    if (fnmatch(systems[i].triples, LLVMGetTarget(module), 0) == 0 &&
        LLVMPointerSize(LLVMGetModuleDataLayout(module)) == sizeof(uint64_t))
      return &systems[i];
  return NULL;
}

bool uc_can_record(LLVMModuleRef module) { return system_of(module) != NULL; }

struct writer {
  const struct system *system;
  LLVMContextRef context;
  LLVMBuilderRef builder;
  LLVMTypeRef word, pointer;
  LLVMValueRef function;
};

static LLVMValueRef number(const struct writer *writer, int64_t value) {
  return LLVMConstInt(writer->word, (uint64_t)value, true);
}

/* Operands that are NULL are 0. */
static LLVMValueRef call_system(const struct writer *writer, LLVMValueRef operands[CALL_OPERANDS]) {
  const struct system *system = writer->system;
  LLVMTypeRef types[CALL_OPERANDS];
  for (int i = 0; i < CALL_OPERANDS; i++) {
    operands[i] = operands[i] ? operands[i] : number(writer, 0);
    types[i] = LLVMTypeOf(operands[i]);
  }
  LLVMTypeRef type = LLVMFunctionType(writer->word, types, CALL_OPERANDS, false);
  LLVMValueRef code =
      LLVMGetInlineAsm(type, system->instruction, strlen(system->instruction), system->constraints,
                       strlen(system->constraints), true, false, LLVMInlineAsmDialectATT, false);
  return LLVMBuildCall2(writer->builder, type, code, operands, CALL_OPERANDS, "");
}

static LLVMValueRef relaxed(LLVMValueRef access) {
  LLVMSetOrdering(access, LLVMAtomicOrderingMonotonic);
  return access;
}

/* If the file cannot be opened, mmap fails too. Two threads may both map it, which does no harm. */
static void map_file(const struct writer *writer, LLVMValueRef path, LLVMValueRef mapping) {
  const struct system *system = writer->system;
  LLVMValueRef file =
      call_system(writer, (LLVMValueRef[CALL_OPERANDS]){number(writer, system->openat),
                                                        number(writer, NO_DIRECTORY), path,
                                                        number(writer, READ_WRITE_CLOSE_ON_EXEC)});
  LLVMValueRef address =
      call_system(writer, (LLVMValueRef[CALL_OPERANDS]){
                              number(writer, system->mmap), NULL,
                              number(writer, UC_HISTOGRAM_BINS * sizeof(uint64_t)),
                              number(writer, READABLE_WRITABLE), number(writer, SHARED), file});
  call_system(writer, (LLVMValueRef[CALL_OPERANDS]){number(writer, system->close), file});
  relaxed(LLVMBuildStore(writer->builder, address, mapping));
}

static void add_to_bin(const struct writer *writer, LLVMValueRef address, LLVMValueRef trips) {
  LLVMBuilderRef builder = writer->builder;
  LLVMValueRef last = number(writer, UC_HISTOGRAM_BINS - 1);
  LLVMValueRef index = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntSLT, trips, last, ""),
                                       trips, last, "");
  LLVMValueRef bins = LLVMBuildIntToPtr(builder, address, writer->pointer, "");
  LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd,
                     LLVMBuildGEP2(builder, writer->word, bins, &index, 1, ""), trips,
                     LLVMAtomicOrderingMonotonic, false);
}

/* Goes on in a new block that runs only if the comparison holds. Returns where that must end. */
static LLVMBasicBlockRef begin_if(const struct writer *writer, LLVMValueRef value,
                                  LLVMIntPredicate predicate, int64_t bound) {
  LLVMBasicBlockRef then = LLVMAppendBasicBlockInContext(writer->context, writer->function, "");
  LLVMBasicBlockRef end = LLVMAppendBasicBlockInContext(writer->context, writer->function, "");
  LLVMValueRef test = LLVMBuildICmp(writer->builder, predicate, value, number(writer, bound), "");
  LLVMBuildCondBr(writer->builder, test, then, end);
  LLVMPositionBuilderAtEnd(writer->builder, then);
  return end;
}

static void end_if(const struct writer *writer, LLVMBasicBlockRef end) {
  LLVMBuildBr(writer->builder, end);
  LLVMPositionBuilderAtEnd(writer->builder, end);
}

static void write_body(const struct writer *writer) {
  LLVMBuilderRef builder = writer->builder;
  LLVMValueRef path = LLVMGetParam(writer->function, 0);
  LLVMValueRef mapping = LLVMGetParam(writer->function, 1);
  LLVMValueRef trips = LLVMGetParam(writer->function, 2);
  LLVMPositionBuilderAtEnd(builder,
                           LLVMAppendBasicBlockInContext(writer->context, writer->function, ""));
  LLVMBasicBlockRef done = begin_if(writer, trips, LLVMIntSGT, 0);

  LLVMValueRef address = relaxed(LLVMBuildLoad2(builder, writer->word, mapping, ""));
  LLVMBasicBlockRef mapped = begin_if(writer, address, LLVMIntEQ, 0);
  map_file(writer, path, mapping);
  end_if(writer, mapped);

  address = relaxed(LLVMBuildLoad2(builder, writer->word, mapping, ""));
  LLVMBasicBlockRef counted = begin_if(writer, address, LLVMIntULT, -LAST_ERROR);
  add_to_bin(writer, address, trips);
  end_if(writer, counted);

  end_if(writer, done);
  LLVMBuildRetVoid(builder);
}

static void add_attribute(const struct writer *writer, const char *name) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  LLVMAddAttributeAtIndex(writer->function, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(writer->context, kind, 0));
}

static LLVMValueRef add_recorder(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  struct writer writer = {.system = system_of(module),
                          .context = context,
                          .builder = LLVMCreateBuilderInContext(context),
                          .word = LLVMInt64TypeInContext(context),
                          .pointer = LLVMPointerTypeInContext(context, 0)};
  LLVMTypeRef parameters[] = {writer.pointer, writer.pointer, writer.word};
  writer.function =
      LLVMAddFunction(module, RECORDER_NAME,
                      LLVMFunctionType(LLVMVoidTypeInContext(context), parameters, 3, false));
  LLVMSetLinkage(writer.function, LLVMInternalLinkage);
  add_attribute(&writer, "noinline");
  add_attribute(&writer, "nounwind");
  write_body(&writer);
  LLVMDisposeBuilder(writer.builder);
  return writer.function;
}

static LLVMValueRef add_global(LLVMModuleRef module, LLVMValueRef value, bool is_constant) {
  LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), "uclang.histogram");
  LLVMSetInitializer(global, value);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetGlobalConstant(global, is_constant);
  return global;
}

struct uc_histogram uc_add_histogram(LLVMModuleRef module, const char *path) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMValueRef recorder = LLVMGetNamedFunction(module, RECORDER_NAME);
  return (struct uc_histogram){
      recorder ? recorder : add_recorder(module),
      add_global(module, LLVMConstStringInContext2(context, path, strlen(path), false), true),
      add_global(module, LLVMConstNull(LLVMInt64TypeInContext(context)), false)};
}

void uc_build_recording(LLVMBuilderRef builder, struct uc_histogram histogram, LLVMValueRef trips) {
  LLVMValueRef arguments[] = {histogram.path, histogram.mapping, trips};
  LLVMBuildCall2(builder, LLVMGlobalGetValueType(histogram.recorder), histogram.recorder, arguments,
                 3, "");
}
