/* Picks uclang's remarks out of one record file, with LLVM's C remarks API.
 *
 * Nearly all of a YAML record is other passes' remarks, and LLVM's parser is slow, stops at the
 * first fault, and takes a remark that is cut short for a whole one. So it is handed only the
 * documents that name our pass and have their end marker, one at a time. */
#include "tools/records/parse.h"
#include "policy/values.h"
#include "tools/records/bridge.h"
#include "tools/records/fields.h"
#include <llvm-c/Remarks.h>
#include <stdlib.h>
#include <string.h>

static const char pass_name[] = "uclang-unroll";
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
    } else if (!uc_set_field(&remark->verdict, key, value)) {
      stretch->fault = uc_text_of("%s has an unfit value", key);
      return false;
    }
  }
  return true;
}

static enum uc_outcome outcome_of(LLVMRemarkEntryRef entry) {
  enum uc_outcome outcome = 0;
  while (outcome < UC_OUTCOME_COUNT &&
         !string_is(LLVMRemarkEntryGetRemarkName(entry), uc_outcome_names[outcome]))
    outcome++;
  return outcome;
}

/* A nest's transformation comes before the verdicts on its loops, and is none itself. */
static bool is_note(LLVMRemarkEntryRef entry) {
  LLVMRemarkStringRef name = LLVMRemarkEntryGetRemarkName(entry);
  return LLVMRemarkEntryGetType(entry) == LLVMRemarkTypeAnalysis ||
         string_is(name, "NestTransformed") || string_is(name, "NestKept");
}

static void read_remark(struct stretch *stretch, LLVMRemarkEntryRef entry) {
  enum LLVMRemarkType type = LLVMRemarkEntryGetType(entry);
  /* A warning repeats what its loop's verdict says. */
  if (type == LLVMRemarkTypeFailure || !string_is(LLVMRemarkEntryGetPassName(entry), pass_name))
    return;
  struct uc_parsed_remark remark = {.directory = "",
                                    .file = "",
                                    .function = "",
                                    .position = "",
                                    .is_note = is_note(entry),
                                    .verdict = uc_blank_verdict()};
  remark.verdict.outcome = outcome_of(entry);
  remark.verdict.symbol = text_of(stretch, LLVMRemarkEntryGetFunctionName(entry));
  LLVMRemarkDebugLocRef location = LLVMRemarkEntryGetDebugLoc(entry);
  if (location) {
    remark.file = text_of(stretch, LLVMRemarkDebugLocGetSourceFilePath(location));
    remark.line = LLVMRemarkDebugLocGetSourceLine(location);
    remark.column = LLVMRemarkDebugLocGetSourceColumn(location);
  }
  if (!remark.is_note && remark.verdict.outcome == UC_OUTCOME_COUNT)
    stretch->fault = uc_text_of("unknown verdict; is it from a newer uclang?");
  else if (read_fields(stretch, entry, &remark))
    stretch->sink->take(stretch->sink->context, &remark);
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

/* Reports one fault at most, the first, so that a mangled file does not flood the terminal. */
static void parse_yaml(const char *text, size_t size, const struct uc_remark_sink *sink) {
  const char *end = text + size, *at = text;
  bool has_failed = false;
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
    } else if (memmem(at, next - at, pass_name, strlen(pass_name))) {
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
