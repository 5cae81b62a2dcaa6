// Writes one JSON object to standard output. Pass NULL as the key for the top object and for the
// items of a list.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char closers[12];
    int depth;
    bool needs_comma;
} rg_json;

void rg_json_object(rg_json *json, const char *key);
void rg_json_list(rg_json *json, const char *key);
void rg_json_end(rg_json *json);

// A NULL text is written as null. Bytes that are not UTF-8 become U+FFFD.
void rg_json_text(rg_json *json, const char *key, const char *text);
void rg_json_whole(rg_json *json, const char *key, uint64_t number);
void rg_json_signed(rg_json *json, const char *key, int64_t number);
// A number that is not finite is written as null.
void rg_json_real(rg_json *json, const char *key, double number);
void rg_json_flag(rg_json *json, const char *key, bool flag);
