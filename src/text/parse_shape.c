#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/strings.h"
#include "recipe/shape.h"
#include "text/parse.h"

enum { LONGEST_TEXT = 2048 };
#define TIMES "\303\227"
#define NO_BREAK_SPACE "\302\240"

// Copies the text, and returns the copy without any brackets around it. Returns NULL if it is too
// long.
static char *unwrapped(const char *text, char copy[LONGEST_TEXT]) {
    return snprintf(copy, LONGEST_TEXT, "%s", text) < LONGEST_TEXT ? rg_unwrap(copy) : NULL;
}

static char *after_spaces(char *at) {
    while (isspace((unsigned char)*at) || strncmp(at, NO_BREAK_SPACE, 2) == 0)
        at += isspace((unsigned char)*at) ? 1 : 2;
    return at;
}

// A name ends at "=" or, as xarray and Python's dictionaries print one, at ":".
static randgrid_status take_axis_name(char **at, randgrid_axis *axis) {
    char *end = *at + strcspn(*at, ",=");
    if (*end != '=')
        end = *at + strcspn(*at, ",:");
    if (*end != '=' && *end != ':')
        return RANDGRID_OK;
    const bool may_be_quoted = *end == ':';
    *end = '\0';
    char *name = rg_trim(*at);
    const size_t length = strlen(name);
    if (may_be_quoted && length > 1 && strchr("'\"", *name) && name[length - 1] == *name) {
        name[length - 1] = '\0';
        name++;
    }
    *at = after_spaces(end + 1);
    return rg_take_name("--shape: an axis's name", name, axis->name);
}

// Parses an axis's length. 0x100 is one hexadecimal number, but in 0x100x5 and 5x0x100 each x
// separates two lengths.
static randgrid_status take_length(char **at, bool follows_times, uint64_t *length) {
    char number[64];
    size_t used = 0;
    const bool is_hex = !follows_times && strncasecmp(*at, "0x", 2) == 0 &&
                        tolower((*at)[2 + strspn(*at + 2, "0123456789abcdefABCDEF_")]) != 'x';
    for (char *next = *at; used < sizeof number - 1; *at = ++next) {
        const bool is_power = strncmp(next, "**", 2) == 0;
        if (!is_power && (!*next || strchr(",;* \t\r\n", *next) || (unsigned char)*next >= 0x80 ||
                          (tolower(*next) == 'x' && !is_hex)))
            break;
        next += is_power;
        number[used++] = (char)(is_power ? '^' : *next);
    }
    number[used] = '\0';
    if (number[0] == '0' && isdigit((unsigned char)number[1]))
        return RG_REFUSAL("--shape has a length '%s', as if from a number with separators between "
                          "its thousands: write those as 1_000_000 or 1e6",
                          number);
    if (rg_parse_whole("shape", number, 0, UINT64_MAX, length) != RANDGRID_OK)
        return RG_REFUSAL("--shape takes whole lengths, such as path=2^20,step=64 or 512x512x512, "
                          "not '%.60s'",
                          used ? number : *at);
    return *length ? RANDGRID_OK : RG_REFUSAL("--shape cannot have a length of 0");
}

randgrid_status rg_parse_shape(const char *text, randgrid_axis shape[RANDGRID_MOST_AXES]) {
    char copy[LONGEST_TEXT];
    char *at = unwrapped(text, copy);
    if (!at || !*at)
        return RG_REFUSAL("--shape is %s", at ? "empty" : "too long");
    memset(shape, 0, RANDGRID_MOST_AXES * sizeof *shape);
    bool follows_times = false;
    for (randgrid_axis *axis = shape; *at || follows_times; axis++) {
        if (axis == shape + RANDGRID_MOST_AXES)
            return RG_REFUSAL("--shape has more than %d axes", RANDGRID_MOST_AXES);
        RG_TRY(take_axis_name(&at, axis));
        RG_TRY(take_length(&at, follows_times, &axis->length));
        char *next = after_spaces(at);
        // After a space, an x may start the next axis's name.
        const bool is_name = next > at && next[strcspn(next, ",=")] == '=' && next[1] != ' ';
        const size_t times =
            strncmp(next, TIMES, 2) == 0
                ? 2
                : *next == '*' || (tolower((unsigned char)*next) == 'x' && !is_name);
        follows_times = times > 0;
        at = after_spaces(next + times + (*next == ',' || *next == ';'));
    }
    return RANDGRID_OK;
}

typedef struct {
    const char *name;
    uint64_t length;
} chosen_axis;

// `*index` stays as it is if the text is empty.
static randgrid_status take_index(char *text, chosen_axis axis, bool is_end, uint64_t *index) {
    text = rg_trim(text);
    if (!*text)
        return RANDGRID_OK;
    const bool from_end = *text == '-';
    uint64_t number;
    RG_TRY(rg_parse_whole("select", text + from_end, 0, UINT64_MAX, &number));
    if (number > axis.length - (!from_end && !is_end))
        return RG_REFUSAL("--select: %.60s is out of range for '%s', whose length is %" PRIu64,
                          text, axis.name, axis.length);
    *index = from_end && number > 0 ? axis.length - number : number;
    return RANDGRID_OK;
}

static randgrid_status take_range(char *text, chosen_axis axis, uint64_t *start, uint64_t *count) {
    char *colon = strchr(text, ':');
    if (colon && strchr(colon + 1, ':'))
        return RG_REFUSAL("--select takes START:END with no step, not '%.60s'", text);
    if (!*rg_trim(text))
        return RG_REFUSAL("--select has nothing for '%s': give an index, START:END or :",
                          axis.name);
    if (colon)
        *colon = '\0';
    RG_TRY(take_index(text, axis, false, start));
    uint64_t end = colon ? axis.length : *start + 1;
    if (colon)
        RG_TRY(take_index(colon + 1, axis, true, &end));
    if (end <= *start)
        return RG_REFUSAL("--select: %" PRIu64 ":%" PRIu64 " of '%s' is empty", *start, end,
                          axis.name);
    *count = end - *start;
    return RANDGRID_OK;
}

static randgrid_status find_axis(const randgrid_recipe *recipe, const char *name, int *axis) {
    char names[RANDGRID_MOST_AXES * (RANDGRID_NAME_BYTES + 2)] = "";
    for (*axis = 0; *axis < rg_recipe_axes(recipe).count; ++*axis) {
        if (strcmp(name, rg_axis_name(recipe, *axis)) == 0)
            return RANDGRID_OK;
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "",
                 rg_axis_name(recipe, *axis));
    }
    return RG_REFUSAL("--select: there is no axis '%.80s', only %s", name, names);
}

randgrid_status rg_parse_selection(const char *text, const randgrid_recipe *recipe,
                                   randgrid_box *box) {
    const rg_axes axes = rg_recipe_axes(recipe);
    char copy[LONGEST_TEXT];
    char *rest = unwrapped(text, copy);
    if (!rest || !*rest)
        return RG_REFUSAL("--select is %s", rest ? "empty" : "too long");
    *box = (randgrid_box){.axes = (uint64_t)axes.count};
    for (int axis = 0; rest && *after_spaces(rest); axis++) {
        char *range = strsep(&rest, ",");
        if (strchr(range, '='))
            RG_TRY(find_axis(recipe, rg_trim(strsep(&range, "=")), &axis));
        if (axis == axes.count)
            return RG_REFUSAL("--select '%.200s' goes past the last of the dataset's %d axes", text,
                              axes.count);
        const chosen_axis chosen = {rg_axis_name(recipe, axis), axes.lengths[axis]};
        if (box->count[axis] > 0)
            return RG_REFUSAL("--select has '%s' twice", chosen.name);
        RG_TRY(take_range(range, chosen, &box->start[axis], &box->count[axis]));
    }
    for (int axis = 0; axis < axes.count; axis++)
        if (box->count[axis] == 0)
            box->count[axis] = axes.lengths[axis];
    return RANDGRID_OK;
}
