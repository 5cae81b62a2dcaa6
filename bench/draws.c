// Values by id on one core, built as a user's program would be, with none of randgrid's flags.
//
//     bench_draws ours|random123    millions of ids in a second, with three normals for each
//     bench_draws listed|rows       millions of values in a second, for 10^6 paths of three normals
//     bench_draws ids|epochs        endless raw words for dieharder: the first of each id, or epoch
#include <randgrid/draw.h>

#include "timing.h"

#ifdef HAS_RANDOM123
#include <Random123/philox.h>
#include <math.h>
#endif

enum { IDS = 1000000, WORDS_AT_ONCE = 1 << 14 };
static double values[IDS][3];
static uint64_t ids[IDS];
static randgrid_recipe recipe;

static void by_header(void *key) {
    for (uint64_t id = 0; id < IDS; id++) {
        randgrid_draws draws = randgrid_draws_of(*(randgrid_key *)key, id);
        for (int axis = 0; axis < 3; axis++)
            values[id][axis] = randgrid_draw_normal(&draws);
    }
}

#ifdef HAS_RANDOM123
// One block of Philox4x64 is the quickest way that Random123 has to four uniforms of 53 bits.
static void by_random123(void *key) {
    const philox4x64_key_t wide_key = {{((randgrid_key *)key)->working_seed, 0}};
    for (uint64_t id = 0; id < IDS; id++) {
        const philox4x64_ctr_t counter = {{id, 0, 0, 0}};
        const philox4x64_ctr_t words = philox4x64(counter, wide_key);
        double u[4];
        for (int k = 0; k < 4; k++)
            u[k] = (double)(int64_t)(words.v[k] >> 11) * 0x1p-53 + 0x1p-54;
        const double radius = sqrt(-2 * log(u[0]));
        values[id][0] = radius * sin(2 * M_PI * u[1]);
        values[id][1] = radius * cos(2 * M_PI * u[1]);
        values[id][2] = sqrt(-2 * log(u[2])) * sin(2 * M_PI * u[3]);
    }
}
#endif

static void by_list(void *unused) {
    (void)unused;
    CHECK(randgrid_fill_paths(&recipe, ids, IDS, 0, 3, values));
}

static void by_rows(void *unused) {
    (void)unused;
    CHECK(randgrid_fill(&recipe, 0, (uint64_t)3 * IDS, values));
}

static int print_words(randgrid_stream stream, bool across_epochs) {
    static uint32_t words[WORDS_AT_ONCE];
    const randgrid_key key = randgrid_key_of(stream, 0);
    uint64_t number = 0;
    do
        for (size_t k = 0; k < WORDS_AT_ONCE; k++, number++) {
            randgrid_draws draws = across_epochs
                                       ? randgrid_draws_of(randgrid_key_of(stream, number), 0)
                                       : randgrid_draws_of(key, number);
            words[k] = randgrid_draw_bits(&draws);
        }
    while (fwrite(words, sizeof words, 1, stdout) == 1);
    return 0;
}

int main(int count, char **words) {
    const char *job = count == 2 ? words[1] : "";
    const randgrid_stream stream = randgrid_stream_of(1, "thermostat", 0);
    randgrid_key key = randgrid_key_of(stream, 0);
    if (strcmp(job, "ids") == 0 || strcmp(job, "epochs") == 0)
        return print_words(stream, job[0] == 'e');
    randgrid_recipe_init(&recipe, RANDGRID_PHILOX, RANDGRID_NORMAL);
    CHECK(randgrid_recipe_set_shape(&recipe, 2, (uint64_t[]){(uint64_t)1 << 32, 3}, NULL));
    randgrid_draws scatter = randgrid_draws_of(key, 0);
    for (size_t k = 0; k < IDS; k++)
        ids[k] = randgrid_draw_bits(&scatter);
    const struct {
        const char *name;
        void (*work)(void *);
        double millions;
    } jobs[] = {
        {"ours", by_header, 1},
#ifdef HAS_RANDOM123
        {"random123", by_random123, 1},
#endif
        {"listed", by_list, 3},
        {"rows", by_rows, 3},
    };
    for (size_t k = 0; k < sizeof jobs / sizeof *jobs; k++)
        if (strcmp(job, jobs[k].name) == 0) {
            printf("%.4g\n", jobs[k].millions / median_seconds(false, jobs[k].work, &key, 1));
            return 0;
        }
    printf("0\n"); // This was built without Random123, or the job is unknown.
    return 0;
}
