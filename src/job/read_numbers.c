#include "job/read_numbers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/file/plain.h"
#include "job/inspect.h"
#include "text/read_table.h"

static randgrid_status from_recipe(const rg_numbers_source *source, const rg_field *field,
                                   randgrid_numbers *numbers) {
    randgrid_recipe recipe;
    RG_TRY(rg_job_read_recipe(&(rg_job){0}, source->path, source->dataset, &recipe));
    *numbers = *(const randgrid_numbers *)rg_field_in(field, &recipe);
    return numbers->count ? RANDGRID_OK : RG_REFUSAL("its recipe has no %s", field->name);
}

static randgrid_status from_text(const rg_job *job, const char *path, FILE *file,
                                 const rg_field *field, randgrid_numbers *numbers) {
    rg_read_table table;
    const randgrid_status status = rg_table_read(file, field->form, &table);
    if (status != RANDGRID_OK) {
        free(table.values);
        return status;
    }
    rg_note_skipped_lines(path, field->form, &table, rg_job_take_note, (void *)job);
    return rg_keep_numbers(table.values, table.count, numbers);
}

static randgrid_status read_file(const rg_job *job, const rg_numbers_source *source,
                                 const rg_field *field, randgrid_numbers *numbers) {
    const char *path = source->path;
    FILE *file = fopen(path, "re");
    struct stat facts;
    if (!file || fstat(fileno(file), &facts) != 0) {
        rg_system_failure("open", path);
        if (file)
            fclose(file);
        return RG_REFUSAL("--%s: %s", source->option, rg_error_message());
    }
    // No text starts with the first byte of HDF5's signature.
    const bool is_hdf5 = S_ISREG(facts.st_mode) && ungetc(getc(file), file) == 0x89;
    const randgrid_status status =
        is_hdf5 ? from_recipe(source, field, numbers) : from_text(job, path, file, field, numbers);
    fclose(file);
    return status == RANDGRID_OK
               ? status
               : RG_FAIL(status, "--%s '%s': %s", source->option, path, rg_error_message());
}

static randgrid_status share(const rg_team *team, randgrid_numbers *numbers) {
    const size_t bytes = numbers->count * sizeof(double);
    double *copy = malloc(bytes);
    if (copy && rg_leads(team))
        memcpy(copy, numbers->values, bytes);
    const randgrid_status status = rg_team_agree(team, copy ? RANDGRID_OK : RG_NO_MEMORY());
    if (status != RANDGRID_OK) {
        free(copy);
        return status;
    }
    (void)rg_team_broadcast(team, RANDGRID_OK, copy, bytes);
    return rg_team_agree(team, rg_keep_numbers(copy, numbers->count, numbers));
}

randgrid_status rg_job_read_numbers(const rg_job *job, const rg_numbers_source *source,
                                    const rg_field *field, randgrid_numbers *numbers) {
    const randgrid_status status =
        rg_job_leads(job) ? read_file(job, source, field, numbers) : RANDGRID_OK;
    if (!job->team || job->team->size == 1)
        return status;
    RG_TRY(rg_team_broadcast(job->team, status, &numbers->count, sizeof numbers->count));
    return share(job->team, numbers);
}
