/* Picks uclang's remarks out of one record file, with LLVM's C remarks API.
 *
 * Nearly all of a YAML record is other passes' remarks, and LLVM's parser is slow, stops at the
 * first fault, and takes a remark that is cut short for a whole one. So it is handed only the
 * documents that it needs and that have their end marker, one at a time. */
#include "tools/records/parse.h"
#include "policy/values.h"
#include "tools/records/bridge.h"
#include "tools/records/fields.h"
#include "tools/records/outcomes.h"
#include <llvm-c/Remarks.h>
#include <stdlib.h>
#include <string.h>

static const char pass_name[] = "uclang-unroll";
static const char block_name[] = "InstructionMix", vectorizer_name[] = "loop-vectorize";
static const char bitstream_magic[] = "RMRK";
static const char document_start[] = "--- !", document_end[] = "\n...";

/* The stretch of a file that one parser reads. */
struct stretch {
  const char *bytes;
  size_t size;
  bool is_yaml;
  const struct uc_remark_sink *sink;
  struct uc_arena pool; /* For one remark. */
  struct uc_text fault;
};

/* The YAML parser returns scalars as written, less the outer single quotes. */
static const char *text_of(struct stretch *stretch, LLVMRemarkStringRef string) {
  const char *data = LLVMRemarkStringGetData(string);
  size_t length = LLVMRemarkStringGetLen(string);
  /* It has already freed a block scalar, which only a name with line breaks would be. */
  if (!length || (uintptr_t)data - (uintptr_t)stretch->bytes >= stretch->size)
    return "";
  bool lost_quotes = stretch->is_yaml && data[-1] == '\'';
  if (lost_quotes ? !memchr(data, '\'', length) : !stretch->is_yaml || data[0] != '"')
    return memcpy(uc_arena_take(&stretch->pool, length + 1), data, length);
  char *value = lost_quotes ? uc_yaml_value(data - 1, length + 2) : uc_yaml_value(data, length);
  const char *text = uc_arena_copy(&stretch->pool, value);
  free(value);
  return text;
}

static bool string_is(LLVMRemarkStringRef string, const char *text) {
  return LLVMRemarkStringGetLen(string) == strlen(text) &&
         !memcmp(LLVMRemarkStringGetData(string), text, strlen(text));
}

static bool read_fields(struct stretch *stretch, LLVMRemarkEntryRef entry,
                        struct uc_parsed_remark *remark) {
  for (LLVMRemarkArgRef field = LLVMRemarkEntryGetFirstArg(entry); field;
       field = LLVMRemarkEntryGetNextArg(field, entry)) {
    const char *key = text_of(stretch, LLVMRemarkArgGetKey(field));
    const char *value = text_of(stretch, LLVMRemarkArgGetValue(field));
    if (!strcmp(key, "SourceFunction")) {
      remark->function = value;
    } else if (!strcmp(key, "Position")) {
      remark->position = value;
    } else if (!strcmp(key, "Directory")) {
      remark->directory = value;
    } else if (!uc_set_field(&stretch->pool, &remark->verdict, key, value)) {
      stretch->fault = uc_text_of("%s has an unfit value", key);
      return false;
    }
  }
  return true;
}

/* A remark with only what LLVM itself records. */
static struct uc_parsed_remark frame_of(struct stretch *stretch, LLVMRemarkEntryRef entry) {
  struct uc_parsed_remark remark = {
      .directory = "", .file = "", .function = "", .position = "", .verdict = uc_blank_verdict()};
  remark.verdict.symbol = text_of(stretch, LLVMRemarkEntryGetFunctionName(entry));
  LLVMRemarkDebugLocRef location = LLVMRemarkEntryGetDebugLoc(entry);
  if (location) {
    remark.file = text_of(stretch, LLVMRemarkDebugLocGetSourceFilePath(location));
    remark.line = LLVMRemarkDebugLocGetSourceLine(location);
    remark.column = LLVMRemarkDebugLocGetSourceColumn(location);
  }
  return remark;
}

/* Whatever its name and type, a remark is a verdict if it says who decided. */
static void read_ours(struct stretch *stretch, LLVMRemarkEntryRef entry) {
  enum LLVMRemarkType type = LLVMRemarkEntryGetType(entry);
  struct uc_parsed_remark remark = frame_of(stretch, entry);
  if (!uc_set_outcome(&remark.verdict, text_of(stretch, LLVMRemarkEntryGetRemarkName(entry)),
                      type != LLVMRemarkTypeMissed)) {
    stretch->fault = uc_text_of("a remark has an unfit name");
  } else if (read_fields(stretch, entry, &remark)) {
    bool is_verdict = *remark.verdict.by;
    remark.kind = is_verdict ? UC_PARSED_VERDICT : UC_PARSED_NOTE;
    if (is_verdict)
      uc_split_fates(&stretch->pool, &remark.verdict);
    stretch->sink->take(stretch->sink->context, &remark);
  }
}

/* A block has a field for each mnemonic, with the number of such instructions. */
static void read_count(struct stretch *stretch, LLVMRemarkEntryRef entry) {
  static const char mnemonic[] = "INST_";
  struct uc_parsed_remark remark = frame_of(stretch, entry);
  remark.kind = UC_PARSED_COUNT;
  remark.runs = LLVMRemarkEntryGetHotness(entry);
  for (LLVMRemarkArgRef field = LLVMRemarkEntryGetFirstArg(entry); field;
       field = LLVMRemarkEntryGetNextArg(field, entry))
    if (!strncmp(text_of(stretch, LLVMRemarkArgGetKey(field)), mnemonic, strlen(mnemonic)))
      remark.instructions += strtoull(text_of(stretch, LLVMRemarkArgGetValue(field)), NULL, 10);
  stretch->sink->take(stretch->sink->context, &remark);
}

/* The vectorizer's analysis remarks may stand anywhere in a loop. */
static bool gives_count(LLVMRemarkEntryRef entry) {
  return LLVMRemarkEntryGetHotness(entry) &&
         (LLVMRemarkEntryGetType(entry) == LLVMRemarkTypeAnalysis
              ? string_is(LLVMRemarkEntryGetRemarkName(entry), block_name)
              : string_is(LLVMRemarkEntryGetPassName(entry), vectorizer_name));
}

static void read_remark(struct stretch *stretch, LLVMRemarkEntryRef entry) {
  /* A warning repeats what its loop's verdict says. */
  if (LLVMRemarkEntryGetType(entry) == LLVMRemarkTypeFailure)
    return;
  if (string_is(LLVMRemarkEntryGetPassName(entry), pass_name))
    read_ours(stretch, entry);
  else if (gives_count(entry))
    read_count(stretch, entry);
}

/* LLVM's message is "YAML:line:column: error: cause", then the text at fault. */
static struct uc_text cause_in(const char *message) {
  const char *label = strstr(message, "error: ");
  const char *cause = label ? label + strlen("error: ") : message;
  size_t length = strcspn(cause, "\n");
  return uc_text_of("%.*s", (int)(length - (length && cause[length - 1] == '.')), cause);
}

static void run_parser(void *argument) {
  struct stretch *stretch = argument;
  LLVMRemarkParserRef parser = stretch->is_yaml
                                   ? LLVMRemarkParserCreateYAML(stretch->bytes, stretch->size)
                                   : LLVMRemarkParserCreateBitstream(stretch->bytes, stretch->size);
  for (LLVMRemarkEntryRef entry; (entry = LLVMRemarkParserGetNext(parser));) {
    read_remark(stretch, entry);
    LLVMRemarkEntryDispose(entry);
    uc_arena_free(&stretch->pool);
  }
  if (LLVMRemarkParserHasError(parser))
    stretch->fault = cause_in(LLVMRemarkParserGetErrorMessage(parser));
  LLVMRemarkParserDispose(parser);
}

/* Returns the cause of a fault, or an empty text. Some damage crashes LLVM's parsers. */
static struct uc_text parse(struct stretch stretch) {
  if (!uc_survives(run_parser, &stretch))
    stretch.fault = uc_text_of("LLVM cannot parse it");
  uc_arena_free(&stretch.pool);
  return stretch.fault;
}

static unsigned line_at(const char *text, const char *place) {
  unsigned line = 1;
  for (; text < place; text++)
    line += *text == '\n';
  return line;
}

/* Past the next line that is "...", or NULL. */
static const char *end_of_document(const char *at, const char *end) {
  while ((at = memmem(at, end - at, document_end, strlen(document_end)))) {
    at += strlen(document_end);
    at += *at == '\r';
    if (at == end || *at == '\n')
      return at + (at < end);
  }
  return NULL;
}

static bool has(const char *at, const char *end, const char *text) {
  return memmem(at, end - at, text, strlen(text));
}

static bool is_needed(const char *at, const char *end, bool has_profile) {
  return has(at, end, pass_name) ||
         (has_profile && (has(at, end, block_name) || has(at, end, vectorizer_name)));
}

/* Reports one fault at most, the first, so that a mangled file does not flood the terminal. */
static void parse_yaml(const char *text, size_t size, const struct uc_remark_sink *sink) {
  const char *end = text + size, *at = text;
  bool has_failed = false, has_profile = has(text, end, "\nHotness:");
  for (const char *next; (at += strspn(at, "\r\n ")) < end; at = next) {
    bool has_start = !strncmp(at, document_start, strlen(document_start));
    struct uc_text fault;
    fault.at[0] = '\0';
    if (!(next = end_of_document(at, end))) {
      fault = uc_text_of(at > text || at[0] == '-' ? "the record is truncated"
                                                   : "this is not an optimization record");
      next = end;
    } else if (!has_start) {
      fault = uc_text_of("the record is damaged: expected the start of a remark");
    } else if (is_needed(at, next, has_profile)) {
      fault =
          parse((struct stretch){.bytes = at, .size = next - at, .is_yaml = true, .sink = sink});
      if (fault.at[0])
        fault = uc_text_of("the record is damaged: %s", fault.at);
    }
    if (fault.at[0] && !has_failed)
      sink->fault(sink->context, line_at(text, at), fault.at);
    has_failed |= fault.at[0] != '\0';
  }
}

void uc_parse_record(const char *bytes, size_t size, const struct uc_remark_sink *sink) {
  if (strncmp(bytes, bitstream_magic, strlen(bitstream_magic)) != 0) {
    parse_yaml(bytes, size, sink);
    return;
  }
  struct uc_text fault = parse((struct stretch){.bytes = bytes, .size = size, .sink = sink});
  if (fault.at[0])
    sink->fault(sink->context, 0,
                uc_text_of("the record is truncated or damaged: %s", fault.at).at);
}
