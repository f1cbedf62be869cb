/* The list has one JSON object on each line. */
#include "tools/common/places.h"
#include "common/support.h"
#include <jansson.h>
#include <stdlib.h>

static bool visit_entry(json_t *entry, uc_place_visitor *visit, void *context) {
  struct uc_place place = {0};
  json_t *position, *spellings;
  int line;
  if (json_unpack(entry, "{ss si so ss so}", "file", &place.file, "line", &line, "position",
                  &position, "triple", &place.triple, "names", &spellings) != 0)
    return false;
  struct uc_strings names = {0};
  for (size_t i = 0; json_is_string(json_array_get(spellings, i)); i++)
    uc_push(&names, json_string_value(json_array_get(spellings, i)));
  place.names = names.at;
  place.name_count = names.count;
  place.position = json_string_value(position);
  place.cpu = json_string_value(json_object_get(entry, "cpu"));
  place.line = (unsigned)line;
  visit(context, &place);
  free((void *)names.at);
  return true;
}

bool uc_visit_places(FILE *list, uc_place_visitor *visit, void *context) {
  bool is_whole = true;
  char *line = NULL;
  for (size_t capacity = 0; getline(&line, &capacity, list) > 0;) {
    json_t *entry = json_loads(line, 0, NULL);
    is_whole &= visit_entry(entry, visit, context);
    json_decref(entry);
  }
  free(line);
  return is_whole;
}
