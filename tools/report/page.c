/* The report as one HTML file: page.html with its style, its script and the data put in place of
 * their markers. The user's text is only ever in the data, which the script shows as text. */
#include "common/support.h"
#include "tools/report/report.h"
#include <string.h>

static const unsigned char markup[] = {
#include "page.html.inc"
};
static const unsigned char style[] = {
#include "page.css.inc"
};
static const unsigned char script[] = {
#include "page.js.inc"
};

/* JSON has < only within strings. Without it, nothing can end the script element or open a comment
 * in it. */
static int write_script_data(const char *json, size_t size, void *out) {
  for (size_t i = 0; i < size; i++)
    if (json[i] == '<')
      fputs("\\u003c", out);
    else
      fputc_unlocked(json[i], out);
  return 0;
}

/* Writes the markup up to the marker, and returns what follows that. */
static const char *write_until(FILE *out, const char *rest, const char *marker) {
  const char *found = strstr(rest, marker);
  fwrite(rest, 1, found - rest, out);
  return found + strlen(marker);
}

void uc_write_page(FILE *out, const struct uc_report *report) {
  json_t *data = uc_report_as_json(report);
  json_object_set_new(data, "sources", uc_source_excerpts(report));
  const char *rest = write_until(out, (const char *)markup, "@STYLE@");
  fputs((const char *)style, out);
  rest = write_until(out, rest, "@DATA@");
  if (json_dump_callback(data, write_script_data, out, JSON_COMPACT | UC_JSON_DIGITS) != 0)
    uc_fatal("out of memory");
  rest = write_until(out, rest, "@SCRIPT@");
  fputs((const char *)script, out);
  fputs(rest, out);
  json_decref(data);
}
