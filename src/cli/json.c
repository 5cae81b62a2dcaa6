#include "cli/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/strings.h"
#include "recipe/recipe.h"

// Output is not locked, which keeps a dry run for a million ranks quick. Only one thread ever
// prints.
static void put(const char *text) {
    for (; *text; text++)
        putchar_unlocked(*text);
}

static void begin(rg_json *json, const char *key) {
    if (json->needs_comma)
        put(", ");
    json->needs_comma = true;
    if (key) {
        put("\"");
        put(key);
        put("\": ");
    }
}

static void open_group(rg_json *json, const char *key, const char *brackets) {
    begin(json, key);
    putchar_unlocked(brackets[0]);
    json->closers[json->depth++] = brackets[1];
    json->needs_comma = false;
}

void rg_json_object(rg_json *json, const char *key) { open_group(json, key, "{}"); }
void rg_json_list(rg_json *json, const char *key) { open_group(json, key, "[]"); }

void rg_json_end(rg_json *json) {
    putchar_unlocked(json->closers[--json->depth]);
    json->needs_comma = true;
    if (json->depth == 0)
        put("\n");
}

void rg_json_text(rg_json *json, const char *key, const char *text) {
    begin(json, key);
    if (!text) {
        put("null");
        return;
    }
    put("\"");
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const size_t length = rg_character_length((const char *)at);
        if (length == 0)
            put("\\ufffd");
        else if (*at < 0x20 || *at == 0x7f)
            printf("\\u%04x", *at);
        else
            printf("%s%.*s", *at == '"' || *at == '\\' ? "\\" : "", (int)length, at);
        at += length ? length : 1;
    }
    put("\"");
}

void rg_json_whole(rg_json *json, const char *key, uint64_t number) {
    char digits[24] = "";
    char *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + number % 10);
    while ((number /= 10) > 0);
    begin(json, key);
    put(first);
}

void rg_json_signed(rg_json *json, const char *key, int64_t number) {
    begin(json, key);
    printf("%" PRId64, number);
}

void rg_json_real(rg_json *json, const char *key, double number) {
    char text[RG_FIELD_TEXT_BYTES] = "null";
    if (isfinite(number))
        rg_real_text(number, text);
    begin(json, key);
    put(text);
}

void rg_json_flag(rg_json *json, const char *key, bool flag) {
    begin(json, key);
    put(flag ? "true" : "false");
}
