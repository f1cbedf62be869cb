/* Globs and name spellings: known answers, a slow model of .gitignore, and random bytes. */
#include "policy/glob.h"
#include "policy/names.h"
#include "test/unit/check.h"
#include <fnmatch.h>

struct example {
  const char *glob, *subject;
  bool matches;
};

static const struct example paths[] = {
    {"*.c", "a/b/x.c", true},     {"/*.c", "a/x.c", false},      {"a/*.c", "a/b/x.c", false},
    {"a/*.c", "b/a/x.c", false},  {"a/**", "a/b/x.c", true},     {"a/**", "a", false},
    {"a/**/x.c", "a/x.c", true},  {"**/b/x.c", "a/b/x.c", true}, {"b", "a/b/x.c", true},
    {"b/", "a/b", false},         {"b/", "a/b/b", true},         {"./x.c", "x.c", true},
    {"./x.c", "a/x.c", false},    {"**", "../x.c", false},       {"../i/*.h", "../i/x.h", true},
    {"../*", "../../x.h", false}, {"é t/?.c", "é t/x.c", true},  {"\\*.c", "x.c", false}};

static const struct example names[] = {{"V::operator[]", "V::operator[]", true},
                                       {"*::operator[]", "V::operator[]", true},
                                       {"V::operator[*]", "V::operator*", true},
                                       {"V::operator[*]", "V::operator+", false},
                                       {"::Fir<int,4>::run", "Fir<int, 4>::run", true},
                                       {"f<int[4]>", "f<int[4]>", true},
                                       {"run", "Fir::run", false}};

static const struct example targets[] = {{"arm64", "aarch64-unknown-linux-gnu", true},
                                         {"aarch64", "arm64-apple-macosx", true},
                                         {"x86-64", "x86_64-pc-linux-gnu", true},
                                         {"amd64", "aarch64-unknown-linux-gnu", false},
                                         {"x86_64-linux-gnu", "x86_64-pc-linux-gnu", true},
                                         {"*-musl", "x86_64-pc-linux-gnu", false}};

static const char *const stripped[][2] = {
    {"dsp::Fir<int, 4>::run", "dsp::Fir::run"}, {"A<B<int>>::f<C<(1 > 2)>>", "A::f"},
    {"A<int>::operator<<", "A::operator<<"},    {"A::operator<< <char>", "A::operator<<"},
    {"A::operator<<<char>", "A::operator<<"},   {"A::operator<<int>", "A::operator<"},
    {"A<'>'>::operator->", "A::operator->"},    {"A<int>::operator<=>", "A::operator<=>"},
    {"my_operator<int>", "my_operator"}};

static void check_examples(void) {
  for (const struct example *e = paths; e < paths + COUNT(paths); e++)
    CHECK(uc_path_matches(e->glob, e->subject) == e->matches, "%s, %s", e->glob, e->subject);
  for (const struct example *e = targets; e < targets + COUNT(targets); e++)
    CHECK(uc_target_matches(e->glob, e->subject) == e->matches, "%s, %s", e->glob, e->subject);
  char glob[64], name[64];
  for (const struct example *e = names; e < names + COUNT(names); e++) {
    stpcpy(glob, e->glob);
    stpcpy(name, e->subject);
    uc_compact_name(glob);
    uc_compact_name(name);
    CHECK(uc_name_matches(glob, name) == e->matches, "%s, %s", glob, name);
  }
  for (size_t i = 0; i < COUNT(stripped); i++) {
    stpcpy(name, stripped[i][0]);
    uc_strip_template_arguments(name);
    CHECK(!strcmp(name, stripped[i][1]), "%s gave %s", stripped[i][0], name);
  }
}

/* Tries every way of matching leading parts. Both texts end each part with a slash. */
static bool model(const char *glob, const char *path) {
  if (!*glob || !*path)
    return !*glob;
  const char *glob_rest = strchr(glob, '/') + 1, *path_rest = strchr(path, '/') + 1;
  if (!strncmp(glob, "**/", 3))
    return model(glob_rest, path) || model(glob, path_rest);
  char glob_part[16] = {0}, path_part[16] = {0};
  memcpy(glob_part, glob, (size_t)(glob_rest - glob));
  memcpy(path_part, path, (size_t)(path_rest - path));
  return fnmatch(glob_part, path_part, 0) == 0 && model(glob_rest, path_rest);
}

static void check_against_model(void) {
  static const char *const globs[] = {"a", "b", "*", "**", "a*", "?", "[ab]b"};
  static const char *const parts[] = {"a", "b", "ab", "c"};
  for (int i = 0; i < 30000; i++) {
    char glob[64], path[64], model_glob[80], model_path[80];
    join_random(glob, globs, COUNT(globs), 5, "/");
    join_random(path, parts, COUNT(parts), 6, "/");
    bool directory = pick(4) == 0;
    snprintf(model_glob, sizeof model_glob, "%s%s/", strchr(glob, '/') ? "" : "**/", glob);
    snprintf(model_path, sizeof model_path, "%s/", path);
    if (directory) {
      stpcpy(strchr(glob, '\0'), "/");
      char *last = strrchr(path, '/');
      model_path[last ? last - path + 1 : 0] = '\0';
    }
    CHECK(uc_path_matches(glob, path) == model(model_glob, model_path), "%s, %s", glob, path);
  }
}

static void check_random_bytes(void) {
  static const char *const pieces[] = {"/", "*", "**",   "[",  "]",       "\\", "..",
                                       ".", "a", "\xff", "<",  ">",       "(",  ")",
                                       "'", " ", "-",    "::", "operator"};
  for (int i = 0; i < 30000; i++) {
    char text[128];
    join_random(text, pieces, COUNT(pieces), 12, "");
    char *glob = strdup(text);
    join_random(text, pieces, COUNT(pieces), 12, "");
    char *subject = strdup(text);
    uc_path_matches(glob, subject);
    uc_target_matches(glob, subject);
    CHECK(uc_name_matches(glob, glob), "%s", glob);
    uc_strip_template_arguments(subject);
    uc_compact_name(subject);
    CHECK(!strchr(subject, ' '), "%s", text);
    free(glob);
    free(subject);
  }
}

int main(void) {
  check_examples();
  check_against_model();
  check_random_bytes();
}
