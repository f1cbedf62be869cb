// Reads a pragma's tokens, and claims the `uclang` namespace in every mode of clang: under -E the
// line must come out with its macros expanded, since they are gone when it is read again.
#include "passes/clang/pragma_line.h"
#include "policy/pragma.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

using namespace clang;

namespace uclang {
namespace {

// A program may well have a macro named `count` or `off`.
void shieldReservedWords(MutableArrayRef<Token> tokens) {
  int depth = 0;
  const char *key = "";
  for (Token &token : tokens) {
    depth += token.is(tok::l_paren) - token.is(tok::r_paren);
    if (token.isAnnotation() || !token.getIdentifierInfo())
      continue;
    const char *word = token.getIdentifierInfo()->getNameStart();
    if (uc_pragma_reserves(word, depth ? key : nullptr))
      token.setFlag(Token::DisableExpand);
    if (depth == 0)
      key = word;
  }
}

class UclangNamespace : public PragmaNamespace {
public:
  UclangNamespace() : PragmaNamespace("uclang") {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer, Token &name) override {
    if (PragmaHandler *forParser = FindHandler(""))
      forParser->HandlePragma(preprocessor, introducer, name);
    else if (preprocessor.isPreprocessedOutput())
      print(preprocessor, introducer.Loc);
  }

private:
  // clang prints a pragma that has no handler, so this one steps aside while the line is read
  // again.
  void print(Preprocessor &preprocessor, SourceLocation location) {
    const std::string text = Lexer::Stringify("uclang " + PragmaLine(preprocessor).text());
    SmallVector<Token> tokens;
    appendTokens(preprocessor, tokens, location, {"_Pragma", "(", '"' + text + '"', ")", ";"});
    enterTokens(preprocessor, tokens, true);
    preprocessor.RemovePragmaHandler(this);
    Token semicolon;
    preprocessor.Lex(semicolon);
    preprocessor.AddPragmaHandler(this);
  }
};

const PragmaHandlerRegistry::Add<UclangNamespace> registration("uclang", "unrolling settings");

tok::TokenKind kindOf(StringRef word) {
  return llvm::StringSwitch<tok::TokenKind>(word)
      .Case("(", tok::l_paren)
      .Case(")", tok::r_paren)
      .Case("+", tok::plus)
      .Case("?", tok::question)
      .Case(":", tok::colon)
      .Case("==", tok::equalequal)
      .Case(",", tok::comma)
      .Case(";", tok::semi)
      .StartsWith("\"", tok::string_literal)
      .Default(llvm::isDigit(word.front()) ? tok::numeric_constant : tok::identifier);
}

} // namespace

PragmaLine::PragmaLine(Preprocessor &preprocessor) {
  SmallVector<Token> written;
  do
    preprocessor.LexUnexpandedToken(written.emplace_back());
  while (!written.back().isOneOf(tok::eod, tok::eof));
  shieldReservedWords(written);
  enterTokens(preprocessor, written, true);

  for (bool glued = true;; glued = tokens.back().is(tok::l_paren)) {
    Token token;
    preprocessor.Lex(token);
    const bool isLast = token.isOneOf(tok::eod, tok::eof);
    if (!glued && !isLast && !token.isOneOf(tok::l_paren, tok::r_paren, tok::comma))
      spelling += ' ';
    tokens.push_back(token);
    offsets.push_back(spelling.size());
    if (isLast)
      break;
    spelling += token.isAnnotation() ? token.getName() : preprocessor.getSpelling(token);
  }
}

size_t PragmaLine::indexOf(size_t offset) const {
  return std::min<size_t>(llvm::lower_bound(offsets, offset) - offsets.begin(), tokens.size() - 1);
}

ArrayRef<Token> PragmaLine::tokensIn(size_t begin, size_t end) const {
  return ArrayRef(tokens).slice(indexOf(begin), indexOf(end) - indexOf(begin));
}

SourceLocation PragmaLine::locationOf(size_t offset) const {
  return tokens[indexOf(offset)].getLocation();
}

void appendTokens(Preprocessor &preprocessor, SmallVectorImpl<Token> &tokens,
                  SourceLocation location, ArrayRef<StringRef> words) {
  for (const StringRef word : words) {
    Token &token = tokens.emplace_back();
    token.startToken();
    token.setKind(kindOf(word));
    preprocessor.CreateString(word, token, location, location);
    if (token.is(tok::identifier)) {
      token.setIdentifierInfo(preprocessor.getIdentifierInfo(word));
      token.setKind(token.getIdentifierInfo()->getTokenID());
    }
    if (!token.isLiteral()) // Only a literal is read again from where it is spelled.
      token.setLocation(location);
  }
}

void enterTokens(Preprocessor &preprocessor, ArrayRef<Token> tokens, bool expandMacros) {
  preprocessor.EnterTokenStream(tokens.copy(preprocessor.getPreprocessorAllocator()), !expandMacros,
                                /*IsReinject=*/false);
}

} // namespace uclang
