// The table of commands, and the text of --help, which is made from it and from the tables of
// fields and options.
#include "cli/commands.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    WORKS = RG_TAKES_BACKEND | RG_TAKES_REPORT,
    READS = RG_TAKES_DATASET | RG_TAKES_REPORT,
    RECIPE = RG_TAKES_RECIPE | RG_TAKES_DATASET,
};

const rg_command rg_commands[RG_COMMAND_COUNT] = {
    {"generate", rg_generate, RG_TAKES_FILE | RECIPE | RG_TAKES_OUTPUT | WORKS, true,
     "Write a dataset or a study into an HDF5 file, or resume writing it",
     "mpirun -n 4 randgrid generate study.h5 --generator philox --seed 1 \\\n"
     "    --shape path=2^20,step=64 --variable dW --distribution normal \\\n"
     "    --variable jumps --distribution poisson --mean 0.1"},
    {"info", rg_info, RG_TAKES_FILE | RG_TAKES_CITE | READS, false,
     "Show a file's recipe, layout, digest and progress", "randgrid info x.h5"},
    {"verify", rg_verify, RG_TAKES_FILE | RG_TAKES_CHECKS | READS | WORKS, true,
     "Regenerate and compare every value of a file", "mpirun -n 4 randgrid verify x.h5 --repair"},
    {"stats", rg_stats, RG_TAKES_FILE | READS, true,
     "Set a file's moments, fit and correlations beside theory", "mpirun -n 4 randgrid stats x.h5"},
    {"overlap", rg_overlap_command, RG_TAKES_FILES | READS, false,
     "Say which datasets use some of the same draws", "randgrid overlap dW.h5 jumps.h5"},
    {"print", rg_print, RECIPE | RG_TAKES_SLICE | RG_TAKES_BACKEND, false,
     "Print any slice of a dataset, with no file", "randgrid print --like x.h5 --select path=1000"},
    {"digest", rg_digest_command, RECIPE | WORKS, true, "Print a dataset's digest, writing nothing",
     "mpirun -n 4 randgrid digest --seed 1 --count 1e9"},
    {"devices", rg_devices, WORKS, true, "Show each rank's host, and its GPU or instruction set",
     "srun --mpi=pmix randgrid devices"},
    {"selftest", rg_selftest, WORKS, true,
     "Check every back end of every rank against known answers",
     "srun --mpi=pmix randgrid selftest"},
};

static void print_line(const char *name, const char *value_name, const char *help) {
    char spelled[64] = "";
    if (name)
        snprintf(spelled, sizeof spelled, "--%s %s", name, value_name ? value_name : "");
    printf("  %-27s %s\n", spelled, help);
}

// The completion script reads these lines, which it knows by their indentation.
static void print_choices(rg_choices *choices) {
    for (uint32_t number = 0; choices && choices(number).name; number++) {
        const rg_choice choice = choices(number);
        printf("      %-*s", choice.help || choice.alias ? 24 : 0, choice.name);
        if (choice.alias)
            printf("or %s%s", choice.alias, choice.help ? "; " : "");
        puts(choice.help ? choice.help : "");
    }
}

// Prints a field's help. Neighbouring generators or distributions that take the field in the same
// way share a line.
static void print_owners(const rg_field *field, const char *value_name) {
    rg_choices *owners = rg_field_owners(field);
    const char *name = field->option;
    uint32_t alike = 0;
    for (uint32_t number = 0; owners(number).name; number++) {
        const rg_parameter *own = rg_field_parameter(field, owners(number));
        const rg_parameter *next = rg_field_parameter(field, owners(number + 1));
        alike = own ? alike | 1U << number : 0;
        if (!own || (next && strcmp(own->help, next->help) == 0 &&
                     (own->default_value == next->default_value || isnan(own->default_value))))
            continue;
        randgrid_recipe defaults;
        char text[RG_FIELD_TEXT_BYTES];
        char help[1024];
        rg_field_set(field, &defaults, own->default_value);
        rg_field_text(field, &defaults, text);
        snprintf(help, sizeof help,
                 strstr(own->help, "default") || !isfinite(own->default_value) || field->is_optional
                     ? "%s: %s"
                     : "%s: %s (%s)",
                 rg_list_choices(owners, alike).text, own->help, text);
        print_line(name, value_name, help);
        name = NULL;
        alike = 0;
    }
}

static void print_options(unsigned groups) {
    for (const rg_option *option = rg_option_table; option < rg_option_table + RG_OPTION_COUNT;
         option++)
        if (option->group & groups) {
            print_line(option->name, option->value_name, option->help);
            print_choices(option->choices);
        }
}

static void print_recipe_options(void) {
    static const char *const value_names[] = {[RG_FIELD_CHOICE] = "NAME",
                                              [RG_FIELD_U32] = "N",
                                              [RG_FIELD_U64] = "N",
                                              [RG_FIELD_REAL] = "X",
                                              [RG_FIELD_STATE] = "A,B,C,D,E,F",
                                              [RG_FIELD_TEXT] = "NAME",
                                              [RG_FIELD_SHAPE] = "AXES",
                                              [RG_FIELD_I64] = "N",
                                              [RG_FIELD_NUMBERS] = "FILE",
                                              [RG_FIELD_FLAG] = ""};
    puts("\nThe recipe, which alone decides the values. It needs a seed and a size:");
    RG_EACH_FIELD (field) {
        const bool is_list = field->form && field->form->columns == 1;
        if (field->help)
            print_line(field->option, value_names[field->kind], field->help);
        else
            print_owners(field, is_list ? "X,X,..." : value_names[field->kind]);
        print_choices(field->choices);
    }
    print_options(RG_TAKES_RECIPE);
    puts("\nPoint n of thread t in block b is value t + nt*n + nt*np*b.\n"
         "Whole numbers may be typed 1000000, 1_000_000, 1e6, 2^20 or 0x100000.");
}

static void print_overview(void) {
    puts("randgrid makes large, reproducible random datasets: the same bits on any number of\n"
         "ranks, on CPUs or GPUs, and after any interruption.\n\n"
         "Usage: [mpirun -n RANKS | srun] randgrid COMMAND [FILE] [OPTIONS]\n");
    for (const rg_command *command = rg_commands; command < rg_commands + RG_COMMAND_COUNT;
         command++)
        printf("  %-9s %s\n", command->name, command->summary);
    printf("\nFor example:\n  %s\n\n", rg_commands[0].example);
    puts("'randgrid COMMAND --help' lists a command's options; 'man randgrid' says more.\n"
         "Exit: 0 done; 1 failure or mismatch; 2 wrong usage; 75 stopped, run again to go on.");
}

void rg_print_help(const rg_command *command) {
    if (!command) {
        print_overview();
        return;
    }
    printf("%s.\n\nUsage: randgrid %s%s%s [OPTIONS]\n", command->summary, command->name,
           command->groups & RG_TAKES_FILES  ? " FILE..."
           : command->groups & RG_TAKES_FILE ? " FILE"
                                             : "",
           command->groups & RG_TAKES_RECIPE ? " RECIPE" : "");
    if (command->groups & RG_TAKES_RECIPE)
        print_recipe_options();
    puts("\nOptions:");
    print_options((command->groups | RG_TAKES_QUIET) & ~(unsigned)RG_TAKES_RECIPE);
    printf("\nFor example:\n  %s\n", command->example);
}
