#include "job/inspect.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/file/plain.h"
#include "mpi/team.h"
#include "text/read_table.h"

void rg_dataset_list_free(rg_dataset_list *list) {
    free(list->names.text);
    free(list->with_records.text);
    list->names = list->with_records = (rg_names){0};
}

static randgrid_status keep_only(rg_dataset_list *list, const char *name) {
    rg_names one = {0};
    const bool added = rg_names_add(&one, name);
    free(list->names.text);
    list->names = one;
    list->study.count = 0;
    return added ? RANDGRID_OK : RG_NO_MEMORY();
}

// A variable is listed even if its dataset has been lost, so that the loss is reported.
static randgrid_status list_names(hid_t file, rg_dataset_list *list) {
    rg_names found = {0};
    randgrid_status status = rg_catalogue_list(file, &found);
    const randgrid_status of_study = rg_study_read(file, &list->study);
    bool added = true;
    for (size_t k = 0; k < list->study.count; k++)
        added = added && rg_names_add(&list->names, list->study.names[k]);
    RG_EACH_NAME (name, found)
        added = added && (rg_study_has(&list->study, name) || rg_names_add(&list->names, name));
    free(found.text);
    RG_TRY(of_study);
    return added ? status : RG_NO_MEMORY();
}

static randgrid_status list_openable(const char *path, rg_dataset_list *list) {
    RG_HANDLE file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    if (file < 0)
        return RANDGRID_OK;
    const randgrid_status status = list_names(file, list);
    RG_EACH_NAME (name, list->names)
        if (rg_has_tile_records(file, name) && !rg_names_add(&list->with_records, name))
            return RG_NO_MEMORY();
    return status;
}

static bool has_name(rg_names names, const char *wanted) {
    RG_EACH_NAME (name, names)
        if (strcmp(name + 1, wanted + strspn(wanted, "/")) == 0)
            return true;
    return false;
}

static randgrid_status refuse_with_names(const rg_dataset_list *list) {
    enum { MAX_NAMED = 10 };
    size_t named = 0;
    RG_EACH_NAME (name, list->names)
        if (named++ < MAX_NAMED)
            rg_set_error("%s%s%.200s", rg_error_message(), named > 1 ? ", " : " ", name);
    return RG_REFUSAL("%s%s", rg_error_message(), named > MAX_NAMED ? " and others" : "");
}

static randgrid_status list_unfinished_study(const char *path, rg_dataset_list *list) {
    rg_path partial;
    if (rg_path_with_suffix(path, ".partial", &partial) != RANDGRID_OK ||
        rg_study_probe(partial.text, &list->study) != RG_FILE_VALID || list->study.count == 0) {
        list->study.count = 0;
        return RANDGRID_OK;
    }
    list->is_unfinished_study = true;
    return list_openable(partial.text, list);
}

static randgrid_status list_datasets(const char *path, const char *wanted, rg_dataset_list *list) {
    rg_header header;
    const rg_file_state state = rg_header_probe(path, RG_MAIN_DATASET, &header);
    if (state == RG_FILE_INACCESSIBLE)
        return RG_FAILED;
    rg_hdf5_watch watch;
    rg_hdf5_watch_begin(&watch);
    const randgrid_status status =
        state == RG_FILE_ABSENT ? list_unfinished_study(path, list) : list_openable(path, list);
    rg_hdf5_watch_end(&watch);
    if (watch.cause.from_the_system)
        return RG_FAILURE("cannot read '%s': %s", path, watch.cause.text);
    if (status != RANDGRID_OK && !wanted)
        return RG_FAILURE("'%s' is damaged: %s", path, rg_error_message());
    if (list->names.count == 0) {
        if (!rg_names_add(&list->with_records, RG_MAIN_DATASET))
            return RG_NO_MEMORY();
        RG_TRY(keep_only(list, RG_MAIN_DATASET));
        if (state != RG_FILE_VALID)
            return RANDGRID_OK;
    }
    if (!wanted)
        return RANDGRID_OK;
    if (has_name(list->names, wanted))
        return keep_only(list, wanted);
    rg_set_error("'%s' is not among the datasets in '%s' that have a recipe:", wanted, path);
    return refuse_with_names(list);
}

static randgrid_status broadcast_names(const rg_team *team, rg_names *names) {
    RG_TRY(rg_team_broadcast_allocated(team, RANDGRID_OK, (void **)&names->text, &names->bytes));
    names->count = rg_team_largest(team, names->count);
    return RANDGRID_OK;
}

randgrid_status rg_job_list(const rg_job *job, const char *path, const char *wanted,
                            rg_dataset_list *list) {
    if (!job->team)
        return list_datasets(path, wanted, list);
    const randgrid_status listed =
        rg_job_leads(job) ? list_datasets(path, wanted, list) : RANDGRID_OK;
    RG_TRY(rg_team_broadcast(job->team, listed, &list->study, sizeof list->study));
    list->is_unfinished_study = rg_team_largest(job->team, list->is_unfinished_study);
    RG_TRY(broadcast_names(job->team, &list->names));
    return broadcast_names(job->team, &list->with_records);
}

randgrid_status rg_choose_dataset(const char *path, rg_dataset_list *list) {
    if (list->names.count == 1)
        return RANDGRID_OK;
    if (has_name(list->with_records, RG_MAIN_DATASET))
        return keep_only(list, RG_MAIN_DATASET);
    rg_set_error("'%s' has several datasets: give --dataset with one of", path);
    return refuse_with_names(list);
}

rg_dataset_ref rg_listed_dataset(const rg_dataset_list *list, const char *path, const char *name) {
    return (rg_dataset_ref){path, name, has_name(list->with_records, name)};
}

// Opens FILE or, if that is absent, FILE.partial. If both are absent, the message is about FILE.
static randgrid_status open_whole_or_partial(rg_dataset_ref ref, rg_dataset *dataset,
                                             rg_path *path) {
    RG_TRY(rg_path_with_suffix(ref.path, "", path));
    randgrid_status status = rg_dataset_open(dataset, NULL, ref, false);
    if (dataset->file_state != RG_FILE_ABSENT)
        return status;
    if (rg_path_with_suffix(ref.path, ".partial", path) == RANDGRID_OK) {
        status =
            rg_dataset_open(dataset, NULL, (rg_dataset_ref){path->text, ref.name, true}, false);
        if (dataset->file_state != RG_FILE_ABSENT)
            return status;
    }
    RG_TRY(rg_path_with_suffix(ref.path, "", path));
    return rg_dataset_open(dataset, NULL, ref, false);
}

randgrid_status rg_job_inspect(rg_dataset_ref ref, rg_inspection *found) {
    RG_DATASET(dataset);
    RG_TRY(open_whole_or_partial(ref, &dataset, &found->path));
    found->header = dataset.header;
    const uint64_t tiles = rg_tile_count(&dataset.header.layout);
    uint64_t missing = dataset.header.about.complete ? 0 : tiles;
    if (ref.has_tile_records)
        RG_TRY(rg_dataset_count_missing(&dataset, (rg_run){0, tiles}, &missing));
    found->tiles_done = tiles - missing;
    found->complete = dataset.header.about.complete && missing == 0;
    return RANDGRID_OK;
}

static randgrid_status read_listed_recipe(rg_dataset_ref ref, randgrid_recipe *recipe) {
    rg_path found_path;
    RG_DATASET(dataset);
    const randgrid_status status = open_whole_or_partial(ref, &dataset, &found_path);
    if (dataset.file_state != RG_FILE_VALID && dataset.file_state != RG_FILE_INACCESSIBLE)
        return RANDGRID_BAD_ARGUMENT;
    *recipe = *rg_dataset_recipe(&dataset);
    return status;
}

static randgrid_status read_recipe(const char *path, const char *wanted, randgrid_recipe *recipe) {
    RG_DATASET_LIST(list);
    RG_TRY(list_datasets(path, wanted, &list));
    RG_TRY(rg_choose_dataset(path, &list));
    return read_listed_recipe(rg_listed_dataset(&list, path, list.names.text), recipe);
}

static randgrid_status read_recipes(const char *path, const char *wanted, rg_named_recipes *found) {
    RG_DATASET_LIST(list);
    RG_TRY(list_datasets(path, wanted, &list));
    const bool is_study = list.study.count > 0;
    if (!is_study)
        RG_TRY(rg_choose_dataset(path, &list));
    const size_t count = is_study ? list.study.count : 1;
    found->items = calloc(count, sizeof *found->items);
    if (!found->items)
        return RG_NO_MEMORY();
    for (const char *name = list.names.text; found->count < count; name += strlen(name) + 1) {
        rg_named_recipe *next = &found->items[found->count++];
        snprintf(next->name, sizeof next->name, "%s", is_study ? name : RG_MAIN_DATASET);
        RG_TRY(read_listed_recipe(rg_listed_dataset(&list, path, name), &next->recipe));
    }
    return RANDGRID_OK;
}

randgrid_status rg_job_read_recipes(const rg_job *job, const char *path, const char *wanted,
                                    rg_named_recipes *found) {
    *found = (rg_named_recipes){0};
    const randgrid_status status =
        rg_job_leads(job) ? read_recipes(path, wanted, found) : RANDGRID_OK;
    if (!job->team)
        return status;
    size_t bytes = found->count * sizeof *found->items;
    RG_TRY(rg_team_broadcast_allocated(job->team, status, (void **)&found->items, &bytes));
    found->count = bytes / sizeof *found->items;
    RG_EACH_NAMED_RECIPE (dataset, *found)
        RG_TRY(rg_team_broadcast_recipe(job->team, &dataset->recipe));
    return RANDGRID_OK;
}

randgrid_status rg_job_read_recipe(const rg_job *job, const char *path, const char *wanted,
                                   randgrid_recipe *recipe) {
    if (!job->team)
        return read_recipe(path, wanted, recipe);
    RG_TRY(RG_ON_LEADER(job->team, read_recipe(path, wanted, recipe)));
    return rg_team_broadcast_recipe(job->team, recipe);
}

static randgrid_status from_recipe(const rg_numbers_source *source, const rg_field *field,
                                   randgrid_numbers *numbers) {
    randgrid_recipe recipe;
    RG_TRY(rg_job_read_recipe(&(rg_job){0}, source->path, source->dataset, &recipe));
    *numbers = *(const randgrid_numbers *)rg_field_in(field, &recipe);
    if (numbers->count == 0)
        return RG_REFUSAL("its recipe has no %s", field->name);
    if (rg_form_in(field, &recipe) != source->form)
        return RG_REFUSAL("its table is for --distribution %s", rg_distribution_of(&recipe)->name);
    return RANDGRID_OK;
}

static randgrid_status from_text(const rg_job *job, const char *path, FILE *file,
                                 const rg_numbers_form *form, randgrid_numbers *numbers) {
    rg_read_table table;
    const randgrid_status status = rg_table_read(file, form, &table);
    if (status != RANDGRID_OK) {
        free(table.values);
        return status;
    }
    rg_note_skipped_lines(path, form, &table, rg_job_take_note, (void *)job);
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
    const randgrid_status status = is_hdf5 ? from_recipe(source, field, numbers)
                                           : from_text(job, path, file, source->form, numbers);
    fclose(file);
    return status == RANDGRID_OK
               ? status
               : RG_FAIL(status, "--%s '%s': %s", source->option, path, rg_error_message());
}

randgrid_status rg_job_read_numbers(const rg_job *job, const rg_numbers_source *source,
                                    const rg_field *field, randgrid_numbers *numbers) {
    const rg_team *team = job->team;
    if (!team)
        return read_file(job, source, field, numbers);
    RG_TRY(RG_ON_LEADER(team, read_file(job, source, field, numbers)));
    void *values = rg_leads(team) ? (void *)numbers->values : NULL;
    size_t bytes = numbers->count * sizeof(double);
    randgrid_status status = rg_team_broadcast_allocated(team, RANDGRID_OK, &values, &bytes);
    if (!rg_leads(team) && status == RANDGRID_OK)
        status = rg_keep_numbers(values, bytes / sizeof(double), numbers);
    else if (!rg_leads(team))
        free(values);
    return rg_team_agree(team, status);
}
