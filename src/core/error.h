// The calling thread's latest error, as a sentence for users.
#pragma once

#include <randgrid/randgrid.h>

enum { RG_ERROR_BYTES = 6144 };

// Records the message. The arguments may include rg_error_message().
void rg_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *rg_error_message(void);

// Records the message and has the value `result`.
#define RG_FAIL(result, ...) (rg_set_error(__VA_ARGS__), (result))
#define RG_NO_MEMORY() RG_FAIL((randgrid_status)RANDGRID_OUT_OF_MEMORY, "out of memory")

// Returns from the calling function if `call` gives anything but zero.
#define RG_TRY(call)                                                                               \
    do {                                                                                           \
        const __typeof__(call) rg_try_result = (call);                                             \
        if (rg_try_result != 0)                                                                    \
            return rg_try_result;                                                                  \
    } while (0)
