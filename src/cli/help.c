// --help, made from the tables of commands, fields and options.
#include <stdio.h>

#include "cli/commands.h"

static void print_line(const char *name, const char *value_name, const char *help) {
    char spelled[64];
    snprintf(spelled, sizeof spelled, "--%s %s", name, value_name ? value_name : "");
    printf("  %-27s %s\n", spelled, help);
}

static void print_options(unsigned groups) {
    for (const rg_option *option = rg_option_table; option < rg_option_table + RG_OPTION_COUNT;
         option++)
        if (option->group & groups)
            print_line(option->name, option->value_name, option->help);
}

static void print_recipe_options(void) {
    static const char *const value_names[] = {[RG_FIELD_CHOICE] = "NAME",
                                              [RG_FIELD_U32] = "N",
                                              [RG_FIELD_U64] = "N",
                                              [RG_FIELD_REAL] = "X",
                                              [RG_FIELD_STATE] = "A,B,C,D,E,F"};
    puts("\nThe recipe, which alone decides the values. It needs a seed and a size:");
    for (const rg_field *field = rg_fields; field < rg_fields + RG_FIELD_COUNT; field++)
        print_line(field->option, value_names[field->kind], field->help);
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
           command->groups & RG_TAKES_FILE ? " FILE" : "",
           command->groups & RG_TAKES_RECIPE ? " RECIPE" : "");
    if (command->groups & RG_TAKES_RECIPE)
        print_recipe_options();
    puts("\nOptions:");
    print_options((command->groups | RG_TAKES_QUIET) & ~(unsigned)RG_TAKES_RECIPE);
    printf("\nFor example:\n  %s\n", command->example);
}
