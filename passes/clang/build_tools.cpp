// Policy files go into depfiles. For compiler caches a digest of the policy, and for distcc the
// policy itself, goes into line markers at the end of preprocessed source, where they change
// neither tokens nor positions.
#include "passes/clang/build_tools.h"
#include "driver/hook.h"
#include "passes/clang/marks.h"
#include "policy/serialize.h"
#include <clang/Basic/TargetInfo.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/PreprocessorOutputOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

using namespace clang;

namespace uclang {
namespace {

constexpr llvm::StringLiteral policyMarker = "<uclang policy ";
// In their direct modes, caches reuse an object without asking the compiler, and would miss a new
// policy. They give that up for a source that includes a file which they cannot find.
constexpr llvm::StringLiteral missingFile = "/dev/null/uclang";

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

// Ends the preprocessor's output with the policy, or with its digest.
class Trailer : public PPCallbacks {
public:
  Trailer(CompilerInstance &compiler, Policy policy, std::string source, bool embeds)
      : compiler(compiler), policy(std::move(policy)), source(std::move(source)), embeds(embeds) {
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
    const std::string bytes = serialize();
    if (embeds) {
      markFile(UC_TARGET_MARKER + compiler.getTarget().getTriple().str() + ">");
      markFile((policyMarker + llvm::toHex(bytes) + ">").str());
    } else {
      writeDigest(bytes, end);
    }
    mark(end);
  }

private:
  std::string serialize() {
    SmallVector<const char *> names;
    for (const auto &file : files)
      names.push_back(file.getKeyData());
    llvm::sort(names, [](StringRef a, StringRef b) { return a < b; });
    size_t size = 0;
    const std::unique_ptr<char, decltype(&free)> bytes(
        uc_policy_serialize(policy.get(), embeds ? source.c_str() : nullptr, names.data(),
                            names.size(), &size),
        free);
    return {bytes.get(), size};
  }

  // A cache knows only the driver, while clang and the plugins do the work.
  [[nodiscard]] std::string compilerDigest() const {
    std::string digest = digestOf(getClangFullVersion());
    const auto add = [&](const Twine &file) {
      if (const auto contents = llvm::MemoryBuffer::getFile(file))
        digest += digestOf((*contents)->getBuffer());
    };
    for (const std::string &plugin : llvm::concat<const std::string>(
             compiler.getFrontendOpts().Plugins, compiler.getCodeGenOpts().PassPlugins)) {
      add(plugin);
      if (StringRef directory = plugin; directory.consume_back("uclang-clang.so"))
        add(directory + "uclang-polly.so");
    }
    return digest;
  }

  static std::string digestOf(StringRef bytes) {
    return llvm::utohexstr(llvm::xxh3_64bits(bytes)) + " ";
  }

  // The names of the policy's files show in a cached depfile and in cached remarks. As line markers
  // of their own, ccache rewrites them for its base_dir.
  void writeDigest(StringRef bytes, SourceLocation end) {
    const std::string digest = "<uclang digest " + digestOf(bytes) + compilerDigest() + ">";
    std::vector<std::string> names = filesOf(*policy, source);
    if (compiler.getPreprocessorOutputOpts().ShowLineMarkers) {
      names.insert(names.end(), {digest, missingFile.str()});
      for (const std::string &name : names)
        markFile(name);
    } else {
      // Without its direct mode, sccache asks for no line markers.
      compiler.getPreprocessor().getPPCallbacks()->Ident(end, digest + llvm::join(names, " "));
    }
  }

  void markFile(StringRef name) { mark(locationIn(compiler.getSourceManager(), name, 1)); }

  void mark(SourceLocation location) {
    compiler.getPreprocessor().getPPCallbacks()->FileChanged(location, RenameFile, SrcMgr::C_User);
  }

  CompilerInstance &compiler;
  Policy policy;
  std::string source;
  llvm::StringSet<> files;
  bool embeds, isWritten = false;
};

void writeAtEnd(Preprocessor &preprocessor, std::unique_ptr<Trailer> trailer) {
  preprocessor.setTokenWatcher([&trailer = *trailer](const Token &token) {
    if (token.is(tok::eof))
      trailer.write(token.getLocation());
  });
  preprocessor.addPPCallbacks(std::move(trailer));
}

// clang removes the depfile once it has heard of a header that is missing.
void omitDepfile(Preprocessor &preprocessor, const Token &token) {
  preprocessor.getPPCallbacks()->InclusionDirective(token.getLocation(), token, missingFile, false,
                                                    {}, std::nullopt, "", "", nullptr, false,
                                                    SrcMgr::C_User);
}

class Hook : public PragmaHandler {
public:
  Hook() : PragmaHandler(UC_HOOK_PRAGMA) {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer,
                    Token &token) override {
    if (!preprocessor.getSourceManager().isWrittenInCommandLineFile(introducer.Loc))
      return;
    const Token name = token;
    llvm::StringSet<> words;
    for (preprocessor.LexUnexpandedToken(token); token.isNot(tok::eod);
         preprocessor.LexUnexpandedToken(token))
      words.insert(preprocessor.getSpelling(token));
    // In clang, the loader of modules is the compiler itself.
    auto &compiler = static_cast<CompilerInstance &>(preprocessor.getModuleLoader());
    if (compiler.getLangOpts().AsmPreprocessor)
      return;
    if (words.contains(UC_HOOK_NO_DEPFILE) &&
        !compiler.getDependencyOutputOpts().OutputFile.empty())
      omitDepfile(preprocessor, name);
    if (compiler.hasASTConsumer())
      return;
    const std::string source = compiler.getFrontendOpts().Inputs.front().getFile().str();
    const bool embeds = words.contains(UC_HOOK_EMBED);
    Policy policy = loadFromFiles(compiler, source);
    if (policy && (embeds || words.contains(UC_HOOK_DIGEST)))
      writeAtEnd(preprocessor,
                 std::make_unique<Trailer>(compiler, std::move(policy), source, embeds));
  }
};

const PragmaHandlerRegistry::Add<Hook> registration(UC_HOOK_PRAGMA, "the policy for build tools");

// The policy is on the last line but one, in hexadecimal.
std::optional<StringRef> embeddedPolicy(const CompilerInstance &compiler) {
  if (!compiler.getFrontendOpts().DashX.isPreprocessed())
    return std::nullopt;
  const SourceManager &sources = compiler.getSourceManager();
  const StringRef text = sources.getBufferData(sources.getMainFileID());
  StringRef name = text.rtrim().rsplit('\n').first.rsplit('\n').second.split('"').second;
  if (!name.consume_front(policyMarker))
    return std::nullopt;
  return name.split('>').first;
}

bool runsInDistccd(const CompilerInstance &compiler) {
  return getenv("_DISTCC_SAFEGUARD") &&
         llvm::sys::path::filename(compiler.getFrontendOpts().OutputFile).starts_with("distccd_");
}

} // namespace

bool bringsPolicy(const CompilerInstance &compiler) { return embeddedPolicy(compiler).has_value(); }

Policy policyFor(CompilerInstance &compiler, StringRef source) {
  const std::string name = source.str();
  if (const std::optional<StringRef> digits = embeddedPolicy(compiler)) {
    std::string bytes;
    if (!llvm::tryGetFromHex(*digits, bytes))
      bytes.clear();
    return Policy(
        uc_policy_deserialize(bytes.data(), bytes.size(), name.c_str(), reportFault, &compiler));
  }
  if (!runsInDistccd(compiler))
    return loadFromFiles(compiler, name);
  // distcc then compiles the file where the policy is.
  reportFault(&compiler, name.c_str(), 0,
              "sent to distccd without its policy, as in pump mode, with -P or as a .i file");
  return nullptr;
}

} // namespace uclang
