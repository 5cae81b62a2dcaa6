// The known answers on every instruction set that the processor has, whose names it prints. It
// needs no test library, so that other compilers and processors can build it.
#include <stdio.h>
#include <string.h>

#include "cpu/cursor.h"
#include "job/known_answers.h"

int main(void) {
    static double values[RG_TILE_VALUES];
    int failures = 0;
    for (size_t isa = 0; rg_kernels_available(isa); isa++) {
        const rg_kernels *kernels = rg_kernels_available(isa);
        for (size_t number = 0; number < rg_known_answer_count(); number++) {
            const rg_known_answer answer = rg_known_answer_number(number);
            rg_plan plan = {0};
            randgrid_status status = rg_plan_make(&answer.recipe, &plan);
            if (status == RANDGRID_OK)
                status = rg_cpu_fill(&plan, kernels, rg_values_of_tile(&plan.layout, 0), values);
            const rg_digest found =
                rg_digest_of_one_tile(rg_checksum(values, rg_dataset_bytes(&plan.layout)));
            if (status != RANDGRID_OK || strcmp(found.hex, answer.digest.hex) != 0) {
                fprintf(stderr, "%s: known answer %zu is wrong\n", kernels->name, number);
                failures++;
            }
        }
        puts(kernels->name);
    }
    return failures != 0;
}
