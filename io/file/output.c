#include "io/file/output.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/file/plain.h"
#include "recipe/encoding.h"
#include "text/command.h"

// A number of parameter sets that comes from the ranks is not part of what was asked for.
static rg_file_state probe_dataset(const char *path, rg_named_recipe *dataset, bool *is_complete) {
    rg_header header;
    const rg_file_state state = rg_header_probe(path, dataset->name, &header);
    if (state != RG_FILE_VALID)
        return state;
    randgrid_recipe wanted = dataset->recipe;
    if (dataset->sets_from_ranks)
        wanted.sets = header.about.recipe.sets;
    const rg_differences found = rg_recipe_differences(&wanted, &header.about.recipe);
    if (found.count > 0 && strcmp(dataset->name, RG_MAIN_DATASET) != 0)
        return RG_FAIL(RG_FILE_OF_OTHER_RECIPE,
                       "'%s' holds another study, whose variable '%s' differs in %s", path,
                       dataset->name + 1, found.options);
    if (found.count > 0)
        return RG_FAIL(RG_FILE_OF_OTHER_RECIPE, "'%s' holds another recipe, which differs in %s",
                       path, found.options);
    dataset->recipe.sets = wanted.sets;
    dataset->digest = header.about.digest;
    *is_complete &= header.about.complete;
    return RG_FILE_VALID;
}

static rg_file_state probe_variables(const char *path, rg_named_recipes datasets) {
    rg_study_record study;
    rg_header header;
    const rg_file_state state = rg_study_probe(path, &study);
    if (state != RG_FILE_VALID)
        return state;
    if (study.count == 0) {
        const rg_file_state of_values = rg_header_probe(path, RG_MAIN_DATASET, &header);
        if (of_values == RG_FILE_INACCESSIBLE)
            return of_values;
        return RG_FAIL(of_values == RG_FILE_VALID ? RG_FILE_OF_OTHER_RECIPE : RG_FILE_FOREIGN,
                       "'%s' is not a study", path);
    }
    RG_EACH_NAMED_RECIPE (dataset, datasets)
        if (!rg_study_has(&study, dataset->name))
            return RG_FAIL(RG_FILE_OF_OTHER_RECIPE,
                           "'%s' holds another study, which has no variable '%s'", path,
                           dataset->name + 1);
    if (study.count != datasets.count)
        return RG_FAIL(RG_FILE_OF_OTHER_RECIPE,
                       "'%s' holds another study, which has %zu variables and not %zu", path,
                       study.count, datasets.count);
    return RG_FILE_VALID;
}

// A file without /values may be a study, which deserves a clearer message.
static rg_file_state explain_foreign_file(const char *path) {
    char cause[RG_ERROR_BYTES];
    rg_study_record study;
    snprintf(cause, sizeof cause, "%s", rg_error_message());
    if (rg_study_probe(path, &study) == RG_FILE_VALID && study.count > 0)
        return RG_FAIL(RG_FILE_OF_OTHER_RECIPE, "'%s' holds a study, and no --variable was given",
                       path);
    return RG_FAIL(RG_FILE_FOREIGN, "%s", cause);
}

// Finds out what is under `path`. A file counts as valid only if it has just the datasets that were
// asked for, each with the same recipe.
static rg_file_state probe(const rg_output *output, const char *path, bool *is_complete) {
    const bool is_study = rg_is_study(output->datasets);
    rg_file_state state = is_study ? probe_variables(path, output->datasets) : RG_FILE_VALID;
    *is_complete = true;
    RG_EACH_NAMED_RECIPE (dataset, output->datasets)
        if (state == RG_FILE_VALID)
            state = probe_dataset(path, dataset, is_complete);
    if (state == RG_FILE_FOREIGN && !is_study)
        state = explain_foreign_file(path);
    *is_complete &= state == RG_FILE_VALID;
    struct stat link;
    if (state == RG_FILE_ABSENT && lstat(path, &link) == 0)
        return RG_FAIL(RG_FILE_FOREIGN, "'%s' is a link that leads nowhere", path);
    return state;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

// Nobody means to destroy a file by reading a recipe or a table from it. The exception is a file
// that holds only what `generate` wrote, which its recipe can make again.
static randgrid_status check_is_no_input(const rg_output *output, const char *path,
                                         rg_file_state state) {
    const bool is_generated = state == RG_FILE_VALID || state == RG_FILE_OF_OTHER_RECIPE;
    for (const rg_input_file *input = output->inputs.items;
         input < output->inputs.items + output->inputs.count; input++)
        if (is_same_file(input->path, path) && !(is_generated && rg_holds_only_generated(path)))
            return RG_REFUSAL("'%s' is the file that --%s reads, and all else in it would be lost: "
                              "choose another name for the new file",
                              path, input->option);
    return RANDGRID_OK;
}

static randgrid_status may_replace(const rg_output *output, const char *path, rg_file_state state) {
    if (state == RG_FILE_INACCESSIBLE)
        return RG_FAILED;
    if (state == RG_FILE_ABSENT)
        return RANDGRID_OK;
    RG_TRY(check_is_no_input(output, path, state));
    return output->force ? RANDGRID_OK
                         : RG_REFUSAL("%s. Choose another name, or add --force to replace it",
                                      rg_error_message());
}

static void add_how_to_resume(const rg_output *output) {
    char *command = rg_resume_command(output->path, output->partial.text);
    if (command)
        rg_set_error("%s. To resume it with its own recipe, run: %s", rg_error_message(), command);
    free(command);
}

// Another job may have finished the file just before this one got the lock, so FILE is probed
// again.
static randgrid_status decide_under_lock(rg_output *output) {
    bool is_complete;
    rg_file_state state = probe(output, output->path, &is_complete);
    if (is_complete)
        return RANDGRID_OK;
    if (state == RG_FILE_VALID)
        rg_set_error("'%s' is unfinished, and only resumes under the name '%s'", output->path,
                     output->partial.text);
    RG_TRY(may_replace(output, output->path, state));
    state = probe(output, output->partial.text, &is_complete);
    if (state == RG_FILE_VALID || state == RG_FILE_UNOPENABLE) {
        output->state = state == RG_FILE_VALID ? RG_OUTPUT_RESUMED : RG_OUTPUT_RESTARTED;
        return RANDGRID_OK;
    }
    output->state = RG_OUTPUT_NEW;
    const randgrid_status status = may_replace(output, output->partial.text, state);
    if (status != RANDGRID_OK && state == RG_FILE_OF_OTHER_RECIPE)
        add_how_to_resume(output);
    return status;
}

randgrid_status rg_output_claim(rg_output *output) {
    // A finished file needs no lock, and may be in a folder that can no longer be written.
    bool is_complete;
    output->state = RG_OUTPUT_COMPLETE;
    if (probe(output, output->path, &is_complete) == RG_FILE_INACCESSIBLE)
        return RG_FAILED;
    if (is_complete)
        return RANDGRID_OK;
    RG_TRY(rg_lock_take(&output->lock, output->path));
    return decide_under_lock(output);
}

// The file is laid out under a short name of its own, so a kill never leaves half a partial file.
// If it is to replace a private file, it is private from the start.
static randgrid_status lay_out(const rg_output *output, rg_hints hints) {
    const char *name = rg_name_of(output->path);
    const rg_path folder = rg_folder_of(output->path);
    char ending[32];
    rg_path staged;
    snprintf(ending, sizeof ending, ".randgrid-%016" PRIx64, rg_checksum(name, strlen(name)));
    RG_TRY(rg_path_with_suffix(folder.text, ending, &staged));
    unlink(staged.text);
    rg_file file = RG_NO_FILE;
    const bool failed =
        (hints.count > 0 && rg_create_with_hints(staged.text, hints) != RANDGRID_OK) ||
        rg_metadata_create(staged.text, output->datasets) != RANDGRID_OK ||
        rg_file_open(&file, staged.text, false) != RANDGRID_OK ||
        rg_copy_permissions(output->path, &file, S_IRUSR | S_IWUSR) != RANDGRID_OK ||
        rg_rename_durably(&file, output->partial.text, false) != RANDGRID_OK;
    rg_file_close(&file);
    if (failed) {
        unlink(staged.text);
        return RG_FAILURE("cannot start '%s': %s", output->partial.text, rg_error_message());
    }
    return RANDGRID_OK;
}

randgrid_status rg_output_prepare(const rg_output *output, rg_hints hints) {
    const char *partial = output->partial.text;
    struct stat facts;
    if (output->state == RG_OUTPUT_RESUMED) {
        if (stat(partial, &facts) != 0)
            return rg_system_failure("open", partial);
        RG_TRY(rg_space_check(partial, (uint64_t)facts.st_size));
        return rg_space_reserve(partial);
    }
    RG_TRY(rg_space_check(partial, rg_file_bytes_needed(output->datasets)));
    if (unlink(partial) != 0 && errno != ENOENT)
        return rg_system_failure("remove", partial);
    RG_TRY(lay_out(output, hints));
    const randgrid_status status = rg_space_reserve(partial);
    // A reservation that fails keeps the space that it did get. The new file holds no work, so it
    // is removed.
    if (status != RANDGRID_OK)
        unlink(partial);
    return status;
}

randgrid_status rg_output_publish(const rg_output *output, const rg_file *partial) {
    RG_TRY(rg_metadata_seal(partial, output->datasets));
    RG_TRY(rg_copy_permissions(output->path, partial, 0));
    return rg_rename_durably(partial, output->path, output->force);
}

void rg_output_release(rg_output *output) { rg_lock_release(&output->lock); }
