// Policy files go into depfiles. For ccache and distcc the policy also goes, as a parcel, into a
// line marker at the end of preprocessed source, where it changes neither tokens nor positions.
#include "passes/clang/build_tools.h"
#include "driver/hook.h"
#include "passes/clang/marks.h"
#include "policy/parcel.h"
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

using namespace clang;

namespace uclang {
namespace {

// ccache hashes a name in angle brackets, and looks for no such file.
constexpr llvm::StringLiteral parcelPrefix = "<uclang policy ";

// clang can only point into a buffer, so a file that it has not read gets an empty one.
SourceLocation locationIn(SourceManager &sources, StringRef file, unsigned line) {
  const FileID buffer =
      sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(std::string(line, '\n'), file));
  return sources.translateLineCol(buffer, std::max(line, 1U), 1);
}

void reportFault(void *context, const char *file, unsigned line, const char *message) {
  auto &compiler = *static_cast<CompilerInstance *>(context);
  DiagnosticOptions &options = compiler.getDiagnosticOpts();
  const bool showsLine = options.ShowLine, showsColumn = options.ShowColumn,
             showsCarets = options.ShowCarets;
  options.ShowLine = line != 0;
  options.ShowColumn = options.ShowCarets = false;
  reportError(compiler.getDiagnostics(), locationIn(compiler.getSourceManager(), file, line),
              message);
  options.ShowLine = showsLine;
  options.ShowColumn = showsColumn;
  options.ShowCarets = showsCarets;
}

std::vector<std::string> filesOf(uc_policy &policy, const std::string &source) {
  std::vector<std::string> files;
  while (const char *file = uc_policy_dependency(&policy, files.size(), source.c_str()))
    files.emplace_back(file);
  return files;
}

// Adds files to the depfile just before it is written, as if __has_include had found them.
class LastDependencies : public PPCallbacks {
public:
  LastDependencies(Preprocessor &preprocessor, std::vector<std::string> files)
      : preprocessor(preprocessor), files(std::move(files)) {}

  void EndOfMainFile() override {
    for (const std::string &file : files)
      preprocessor.getPPCallbacks()->HasInclude(
          {}, file, false, preprocessor.getFileManager().getVirtualFileRef(file, 0, 0),
          SrcMgr::C_User);
  }

private:
  Preprocessor &preprocessor;
  std::vector<std::string> files;
};

// A file with no rule of its own stops make once it is deleted. clang writes such rules for all
// files or for none, but it leaves line breaks in a name alone, so ours follow in the last name.
std::string emptyRulesFor(const std::vector<std::string> &files) {
  std::string rules;
  for (const std::string &file : files)
    rules += "\n" + llvm::sys::path::remove_leading_dotslash(file).str() + ":";
  return rules;
}

Policy loadFromFiles(CompilerInstance &compiler, const std::string &source) {
  const bool isPiped = source == "-" || source == "<stdin>";
  Policy policy(uc_policy_load(isPiped ? nullptr : source.c_str(), reportFault, &compiler));
  const DependencyOutputOptions &depfile = compiler.getDependencyOutputOpts();
  if (!policy || !uc_policy_file(policy.get(), 0) || depfile.OutputFile.empty())
    return policy;
  std::vector<std::string> files = filesOf(*policy, source);
  if (!depfile.UsePhonyTargets)
    files.back() += emptyRulesFor(files);
  Preprocessor &preprocessor = compiler.getPreprocessor();
  preprocessor.addPPCallbacks(std::make_unique<LastDependencies>(preprocessor, std::move(files)));
  return policy;
}

// Ends the preprocessor's output with the parcel, and with what else ccache has to hash.
class ParcelWriter : public PPCallbacks {
public:
  ParcelWriter(CompilerInstance &compiler, Policy policy, std::string source)
      : compiler(compiler), policy(std::move(policy)), source(std::move(source)) {
    files.insert(this->source);
  }

  void FileChanged(SourceLocation location, FileChangeReason /*reason*/,
                   SrcMgr::CharacteristicKind /*kind*/, FileID /*previous*/) override {
    const StringRef file = writtenAt(compiler.getSourceManager(), location).getFilename();
    if (!file.starts_with("<"))
      files.insert(file);
  }

  void write(SourceLocation end) {
    if (std::exchange(isWritten, true))
      return;
    const std::string parcel = pack();
    markCompiler();
    // Should ccache be told to keep to its direct mode, it still sees edits to these.
    for (const std::string &file : filesOf(*policy, source))
      markFile(file);
    markFile((parcelPrefix + llvm::toHex(parcel) + ">").str());
    mark(end);
  }

private:
  std::string pack() {
    SmallVector<const char *> names;
    for (const auto &file : files)
      names.push_back(file.getKeyData());
    llvm::sort(names, [](StringRef a, StringRef b) { return a < b; });
    size_t size = 0;
    const std::unique_ptr<char, decltype(&free)> bytes(
        uc_policy_pack(policy.get(), source.c_str(), names.data(), names.size(), &size), free);
    return {bytes.get(), size};
  }

  // ccache knows only the driver, while clang and the plugins do the work.
  void markCompiler() {
    markFile("<" + getClangFullVersion() + ">");
    for (const std::string &plugin : llvm::concat<const std::string>(
             compiler.getFrontendOpts().Plugins, compiler.getCodeGenOpts().PassPlugins)) {
      markPlugin(plugin);
      if (StringRef directory = plugin; directory.consume_back("uclang-clang.so")) {
        markPlugin(directory + "uclang-polly.so");
        markFile((directory + "ccache-marker.txt").str());
      }
    }
  }

  void markPlugin(const Twine &file) {
    if (const auto contents = llvm::MemoryBuffer::getFile(file))
      markFile("<plugin " + llvm::utohexstr(llvm::xxh3_64bits((*contents)->getBuffer())) + ">");
  }

  void markFile(StringRef name) { mark(locationIn(compiler.getSourceManager(), name, 1)); }

  void mark(SourceLocation location) {
    compiler.getPreprocessor().getPPCallbacks()->FileChanged(location, RenameFile, SrcMgr::C_User);
  }

  CompilerInstance &compiler;
  Policy policy;
  std::string source;
  llvm::StringSet<> files;
  bool isWritten = false;
};

void writeParcelAtEnd(CompilerInstance &compiler, Policy policy, const std::string &source) {
  auto writer = std::make_unique<ParcelWriter>(compiler, std::move(policy), source);
  compiler.getPreprocessor().setTokenWatcher([&writer = *writer](const Token &token) {
    if (token.is(tok::eof))
      writer.write(token.getLocation());
  });
  compiler.getPreprocessor().addPPCallbacks(std::move(writer));
}

class Hook : public PragmaHandler {
public:
  Hook() : PragmaHandler(UC_HOOK_PRAGMA) {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer,
                    Token &token) override {
    if (!preprocessor.getSourceManager().isWrittenInCommandLineFile(introducer.Loc))
      return;
    preprocessor.LexUnexpandedToken(token);
    const bool wantsParcel = token.isNot(tok::eod);
    // In clang, the loader of modules is the compiler itself.
    auto &compiler = static_cast<CompilerInstance &>(preprocessor.getModuleLoader());
    if (compiler.hasASTConsumer() || compiler.getLangOpts().AsmPreprocessor)
      return;
    const std::string source = compiler.getFrontendOpts().Inputs.front().getFile().str();
    if (Policy policy = loadFromFiles(compiler, source); policy && wantsParcel)
      writeParcelAtEnd(compiler, std::move(policy), source);
  }
};

const PragmaHandlerRegistry::Add<Hook> registration(UC_HOOK_PRAGMA, "the policy for build tools");

// The parcel is on the last line but one, in hexadecimal.
std::optional<StringRef> parcelIn(const CompilerInstance &compiler) {
  if (!compiler.getFrontendOpts().DashX.isPreprocessed())
    return std::nullopt;
  const SourceManager &sources = compiler.getSourceManager();
  const StringRef text = sources.getBufferData(sources.getMainFileID());
  StringRef name = text.rtrim().rsplit('\n').first.rsplit('\n').second.split('"').second;
  if (!name.consume_front(parcelPrefix))
    return std::nullopt;
  return name.split('>').first;
}

bool runsInDistccd(const CompilerInstance &compiler) {
  return getenv("_DISTCC_SAFEGUARD") &&
         llvm::sys::path::filename(compiler.getFrontendOpts().OutputFile).starts_with("distccd_");
}

} // namespace

bool bringsPolicy(const CompilerInstance &compiler) { return parcelIn(compiler).has_value(); }

Policy policyFor(CompilerInstance &compiler, StringRef source) {
  const std::string name = source.str();
  if (const std::optional<StringRef> digits = parcelIn(compiler)) {
    std::string parcel;
    if (!llvm::tryGetFromHex(*digits, parcel))
      parcel.clear();
    return Policy(
        uc_policy_unpack(parcel.data(), parcel.size(), name.c_str(), reportFault, &compiler));
  }
  if (!runsInDistccd(compiler))
    return loadFromFiles(compiler, name);
  // distcc then compiles the file where the policy is.
  reportFault(&compiler, name.c_str(), 0,
              "sent to distccd without its policy, as in pump mode, with -P or as a .i file");
  return nullptr;
}

} // namespace uclang
