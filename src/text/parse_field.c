#include "text/parse_field.h"

#include "base/strings.h"
#include "text/parse.h"
#include "text/read_table.h"

static rg_choice answers(uint32_t number) {
    static const rg_choice all[] = {{.name = "no", .alias = "false"},
                                    {.name = "yes", .alias = "true"}};
    return number < RG_LENGTH(all) ? all[number] : (rg_choice){0};
}

randgrid_status rg_parse_field(const rg_field *field, const char *text,
                               rg_recipe_request *request) {
    RG_IN_C_LOCALE;
    void *value = rg_field_in(field, &request->typed);
    uint64_t number = 0;
    request->given[field - rg_fields] = true;
    switch (field->kind) {
    case RG_FIELD_CHOICE:
        return rg_parse_choice(field->option, text, field->choices, value);
    case RG_FIELD_U32:
        RG_TRY(rg_parse_whole(field->option, text, field->zero_is_unset, UINT32_MAX, &number));
        *(uint32_t *)value = (uint32_t)number;
        return RANDGRID_OK;
    case RG_FIELD_U64:
        return rg_parse_whole(field->option, text, field->zero_is_unset, UINT64_MAX, value);
    case RG_FIELD_REAL:
        return rg_parse_real(field->option, text, value);
    case RG_FIELD_STATE:
        RG_TRY(rg_parse_state(text, value));
        return rg_mrg_state_check(value); // Six zeros must not pass for a state that was not given.
    case RG_FIELD_TEXT:
        return rg_take_name("--stream", text, value);
    case RG_FIELD_SHAPE:
        return rg_parse_shape(text, value);
    case RG_FIELD_FLAG:
        return rg_parse_choice(field->option, *text ? text : "yes", answers, value);
    case RG_FIELD_I64:
        return rg_parse_signed(field->option, text, value);
    case RG_FIELD_NUMBERS:
        return rg_parse_numbers(field->option, text, field->form, value);
    }
    return RANDGRID_OK;
}
