// Statuses and error messages. A function that fails returns a status, and records a sentence for
// the user in the calling thread's message.
#pragma once

#include <randgrid/randgrid.h>

// A job that stops on request returns RG_STOPPED, which the public API never does.
#define RG_FAILED ((randgrid_status)RANDGRID_FAILED) // a disk error, or a damaged file
#define RG_STOPPED ((randgrid_status)65)             // The job has stopped with no work lost.

enum { RG_ERROR_BYTES = 6144 };

// Records the message. The arguments may include rg_error_message().
void rg_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *rg_error_message(void);

// Messages are written for the command line, so they name a field as --first-set. This rewrites
// that as first_set, in place. Text in single quotes is the user's own, and is left alone.
void rg_spell_options_as_fields(char *text);

// Returns the message with that spelling, unless it was set by rg_set_verbatim_error().
const char *rg_error_for_library(void);
void rg_set_verbatim_error(const char *text);

// Each of these records a message, and has a status as its value. A refusal is for a wrong argument
// or a file that is in the way, for which the program exits with code 2.
#define RG_FAIL(result, ...) (rg_set_error(__VA_ARGS__), (result))
#define RG_FAILURE(...) RG_FAIL(RG_FAILED, __VA_ARGS__)
#define RG_REFUSAL(...) RG_FAIL((randgrid_status)RANDGRID_BAD_ARGUMENT, __VA_ARGS__)
#define RG_BAD_RECIPE(...) RG_FAIL((randgrid_status)RANDGRID_BAD_RECIPE, __VA_ARGS__)
#define RG_MISMATCH(...) RG_FAIL((randgrid_status)RANDGRID_MISMATCH, __VA_ARGS__)
#define RG_NO_MEMORY() RG_FAIL((randgrid_status)RANDGRID_OUT_OF_MEMORY, "out of memory")

// Returns from the calling function if `call` fails.
#define RG_TRY(call)                                                                               \
    do {                                                                                           \
        const randgrid_status rg_try_status = (call);                                              \
        if (rg_try_status != RANDGRID_OK)                                                          \
            return rg_try_status;                                                                  \
    } while (0)
