// The text is read as the state's words with decorations between them. Decorations are brackets,
// separators, the names of constructors and types, and the numbers with which a printout labels its
// lines. Anything else is refused, and so is a printout that has lost words or digits.
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "text/parse.h"

enum { LECUYER_KIND = 7, MAX_DEPTH = 4 };
#define MIDDLE_DOT "\302\267"
#define NO_BREAK_SPACE "\302\240"
#define MINUS_SIGN "\342\210\222"

typedef struct {
    const char *text, *at;
    uint32_t words[7];
    size_t count;
    char closers[MAX_DEPTH];
    size_t depth;
    bool may_separate; // A word has come since the last comma, so another comma is allowed.
    bool is_from_r;    // Something in the text shows that R printed it.
    bool has_lost_digits;
} reader;

static bool take(reader *self, const char *wanted) {
    const bool found = strncmp(self->at, wanted, strlen(wanted)) == 0;
    self->at += found ? strlen(wanted) : 0;
    return found;
}

static bool take_any(reader *self, const char *const *choices) {
    while (*choices && !take(self, *choices))
        choices++;
    return *choices != NULL;
}

static bool is_at_line_start(const reader *self) {
    const char *before = self->at;
    while (before > self->text && strchr(" \t#>", before[-1]))
        before--;
    return before == self->text || before[-1] == '\n' || before[-1] == '\r';
}

// Skips a label such as "[7]" from R, "(6):" from h5dump, or "7. " from a notebook. Its number must
// be that of the next word.
static bool take_label(reader *self) {
    char label[32];
    snprintf(label, sizeof label, "[%zu]", self->count + 1);
    if (self->depth == 0 && take(self, label))
        return self->is_from_r = true;
    snprintf(label, sizeof label, "%zu. ", self->count + 1);
    if (self->depth == 0 && is_at_line_start(self) && take(self, label))
        return self->is_from_r = true;
    snprintf(label, sizeof label, "(%zu):", self->count);
    return take(self, label);
}

static bool take_decoration(reader *self) {
    static const char *const spaces[] = {" ", "\t", "\r", "\n", NO_BREAK_SPACE, NULL};
    static const char *const of_r[] = {"##", "#>", "int [1:7]", "int [1:6]", MIDDLE_DOT, NULL};
    static const char *const types[] = {
        "dtype=uint32", "dtype=int32", "dtype=uint64", "dtype=int64", "dtype=object",
        "dtype='<u4'",  NULL};
    static const char *const names[] = {
        "array", "np.array", "np.uint32", "np.int32", "np.uint64", "np.int64",
        "Cg =",  "Bg =",     "Ig =",      "DATA",     NULL};
    if (take_any(self, of_r) || (self->at[0] == 'c' && self->at[1] == '(' && take(self, "c")))
        return self->is_from_r = true;
    return take_any(self, spaces) || take_label(self) || take_any(self, types) ||
           take_any(self, names);
}

static bool take_punctuation(reader *self) {
    static const char brackets[] = "()[]{}";
    const char *bracket = strchr(brackets, *self->at);
    // This is a label whose number is wrong.
    if (*self->at == '[' && self->depth == 0 && self->count > 0)
        return false;
    if (*self->at == ',' && self->may_separate) {
        self->may_separate = false;
    } else if (bracket && (bracket - brackets) % 2 == 0 && self->depth < MAX_DEPTH) {
        self->closers[self->depth++] = bracket[1];
    } else if (self->depth > 0 && *self->at == self->closers[self->depth - 1]) {
        self->depth--;
        self->may_separate = true;
    } else {
        return false;
    }
    self->at++;
    return true;
}

// R and NumPy show a large floating-point number as 3.692456e+09, with its last digits rounded off.
static bool has_lost_digits(const char *number) {
    const char *point = strchr(number, '.');
    const char *exponent = strstr(number, "e+");
    return point && exponent && strtol(exponent + 2, NULL, 10) > exponent - point - 1;
}

// Python's floats end in ".0", NumPy's in ".", and R's integers in "L".
static void drop_ending(reader *self, char *number) {
    char *ending = number + strcspn(number, ".L");
    self->is_from_r |= strcmp(ending, "L") == 0;
    if (strcmp(ending, "L") == 0 || strcmp(ending, ".") == 0 || strcmp(ending, ".0") == 0)
        *ending = '\0';
}

// R keeps the words as signed integers, and shows -2^31 as NA.
static bool take_word(reader *self) {
    static const char *const missing[] = {"NA_integer_", "NA", "<NA>", "&lt;NA&gt;", NULL};
    const uint64_t half = UINT64_C(1) << 31;
    uint64_t size = half;
    const bool is_missing = take_any(self, missing);
    const bool negative = is_missing || take(self, "-") || take(self, MINUS_SIGN);
    if (!is_missing) {
        char number[48] = "";
        size_t length = 0;
        while (length < sizeof number - 1 && *self->at &&
               (isalnum((unsigned char)*self->at) || strchr("+._^", *self->at)))
            number[length++] = *self->at++;
        self->has_lost_digits |= has_lost_digits(number);
        drop_ending(self, number);
        if (rg_parse_whole("state", number, 0, negative ? half : UINT32_MAX, &size) != RANDGRID_OK)
            return false;
    }
    if (self->count == RG_LENGTH(self->words) || isalnum((unsigned char)*self->at) ||
        *self->at == '-')
        return false;
    self->words[self->count++] = negative ? 0U - (uint32_t)size : (uint32_t)size;
    self->is_from_r |= negative;
    return self->may_separate = true;
}

// Whether a word is the code with which R's .Random.seed starts. Its last two digits name the
// generator. Its hundreds name the method for normals, and its ten thousands the method for
// samples.
static bool is_rs_code(uint32_t word) {
    return word % 100 == LECUYER_KIND && word % 10000 < 1000 && word < 20000;
}

randgrid_status rg_parse_state(const char *text, uint32_t state[6]) {
    reader self = {.text = text, .at = text};
    bool valid = true;
    while (valid && *self.at)
        valid = take_decoration(&self) || take_punctuation(&self) || take_word(&self);
    if (!valid || self.depth > 0 || self.count < 6 || !self.may_separate)
        return RG_REFUSAL(
            "--state takes six 32-bit words, or the seven of R's .Random.seed, not '%.200s'", text);
    if (self.has_lost_digits)
        return RG_REFUSAL("--state '%.200s' was printed with its last digits rounded off: print "
                          "the words as integers",
                          text);
    if (self.count == 6 && self.is_from_r && is_rs_code(self.words[0]) && self.words[0] > 100)
        return RG_REFUSAL(
            "--state '%.200s' starts as R's .Random.seed does, but lacks its seventh word, "
            "which R prints on a second line",
            text);
    if (self.count == 7 && self.words[0] % 100 != LECUYER_KIND)
        return RG_REFUSAL("--state '%.200s' has seven words, but the first is not R's code for "
                          "L'Ecuyer-CMRG, which ends in 07",
                          text);
    memcpy(state, self.words + self.count - 6, 6 * sizeof *state);
    return RANDGRID_OK;
}
