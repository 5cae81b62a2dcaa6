// cmocka, and checks that say why a call of randgrid's failed.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
#include <cmocka.h>
#ifdef __cplusplus
}
#endif

#include <randgrid/randgrid.h>

enum { EXIT_SKIPPED = 77 };

// Of a property test. AddressSanitizer slows the vector loops twenty times, so it gets fewer.
#ifdef __SANITIZE_ADDRESS__
#define ROUNDS(count) ((count) / 4)
#else
#define ROUNDS(count) (count)
#endif

#define TEST(name) static void name(void **unused __attribute__((unused)))

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != 0) {                                                                         \
            fail_msg("%s failed: %s", #call, randgrid_last_error());                               \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define assert_refused(call, status, words)                                                        \
    do {                                                                                           \
        assert_int_equal((call), (status));                                                        \
        if (!strstr(randgrid_last_error(), (words)))                                               \
            fail_msg("'%s' does not say '%s'", randgrid_last_error(), (words));                    \
    } while (0)
