// Prints a digest of many values from <randgrid/draw.h>. It is C99 and C++, and needs no library.
#include <inttypes.h>
#include <stdio.h>

#include "support/draw_sample.h"

int main(void) {
    const randgrid_key key = randgrid_key_of(randgrid_stream_of(1, "digest", 2), 3);
    uint64_t digest = 0;
    for (uint64_t id = 0; id < 20000; id++) {
        uint64_t bits[SAMPLE_VALUES];
        draw_sample(key, id, bits);
        for (int k = 0; k < SAMPLE_VALUES; k++)
            digest = (digest ^ digest >> 29 ^ bits[k]) * 0x9E3779B97F4A7C15;
    }
    printf("%016" PRIx64 "\n", digest);
    return 0;
}
