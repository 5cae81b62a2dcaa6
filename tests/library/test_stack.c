// The library's promise to threads with small stacks, for every kind of recipe.
#include <pthread.h>
#include <stdalign.h>
#include <stdio.h>

#include "support/cases.h"
#include "support/testing.h"

enum { SMALL_STACK = 32 << 10, PROMISED = 20 << 10, PAINTED = 1 << 20, PAINT = 0x5a };

typedef struct {
    randgrid_recipe recipe;
    randgrid_status filled, refused;
    uintptr_t top; // of the stack, when the library was entered
} call;

// A far offset takes every step of a jump, and a refusal formats a message.
static void *fill_and_fail(void *argument) {
    static double values[1000];
    call *self = argument;
    self->top = (uintptr_t)__builtin_frame_address(0);
    self->filled =
        randgrid_fill(&self->recipe, 0, rg_min_u64(1000, self->recipe.np), (void *)values);
    self->recipe.sets = 999;
    self->refused = randgrid_fill(&self->recipe, 0, 1, (void *)values);
    return NULL;
}

static uintptr_t run_on_thread(const randgrid_recipe *kind, const pthread_attr_t *attributes) {
    call made = {.recipe = *kind};
    made.recipe.np = kind->factors ? kind->np : 1000;
    made.recipe.offset = (1U << 30) + 12345;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, attributes, fill_and_fail, &made), 0);
    pthread_join(thread, NULL);
    assert_int_equal(made.filled, RANDGRID_OK);
    assert_int_equal(made.refused, RANDGRID_BAD_RECIPE);
    return made.top;
}

static void assert_keeps_promise(const randgrid_recipe *kind) {
    static alignas(4096) unsigned char stack[PAINTED];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, PAINTED), 0);
    memset(stack, PAINT, PAINTED);
    const uintptr_t top = run_on_thread(kind, &attributes);
    size_t untouched = 0;
    while (stack[untouched] == PAINT)
        untouched++;
    assert_in_range(top - (uintptr_t)(stack + untouched), 1, PROMISED);
}

TEST(no_call_uses_more_than_the_manual_says) {
    randgrid_recipe kind;
    for (size_t number = 0; next_kind_of_recipe(&number, &kind);)
        assert_keeps_promise(&kind);
    seeded_dice dice = {1};
    for (int round = 0; round < 60; round++) {
        kind = random_paths(&dice);
        assert_keeps_promise(&kind);
    }
}

TEST(a_thread_with_32_kib_is_enough) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (pthread_attr_setstacksize(&attributes, SMALL_STACK) != 0)
        skip(); // the system's least is larger
    randgrid_recipe kind;
    for (size_t number = 0; next_kind_of_recipe(&number, &kind);)
        run_on_thread(&kind, &attributes);
}

int main(void) {
#ifdef __SANITIZE_ADDRESS__
    puts("skipped: ASan enlarges stack frames");
    return EXIT_SKIPPED;
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_call_uses_more_than_the_manual_says),
        cmocka_unit_test(a_thread_with_32_kib_is_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
