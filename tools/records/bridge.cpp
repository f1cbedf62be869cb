// What the tools need of LLVM that it offers in C++ alone.
#include "tools/records/bridge.h"
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemAlloc.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

using namespace llvm;

static char *duplicate(StringRef text) {
  char *copy = static_cast<char *>(safe_calloc(text.size() + 1, 1));
  llvm::copy(text, copy);
  return copy;
}

char *uc_yaml_value(const char *scalar, size_t length) {
  const std::string text(scalar, length);
  SourceMgr sources;
  sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream stream(text, sources);
  const auto *node = dyn_cast_or_null<yaml::ScalarNode>(stream.begin()->getRoot());
  SmallString<256> storage;
  return duplicate(node ? node->getValue(storage) : StringRef(text));
}

char *uc_valid_utf8(const char *text, size_t *length) {
  const StringRef bytes(text, *length);
  const std::string valid = json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
  *length = valid.size();
  return duplicate(valid);
}

void uc_catch_crashes(bool on) {
  if (on)
    CrashRecoveryContext::Enable();
  else
    CrashRecoveryContext::Disable();
}

bool uc_survives(void (*work)(void *), void *argument) {
  return CrashRecoveryContext().RunSafely([&] { work(argument); });
}
