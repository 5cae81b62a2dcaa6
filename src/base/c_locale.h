// Numbers in recipes have a decimal point whatever the locale of the calling program, which Python
// and graphical toolkits may set.
#pragma once

#include <locale.h>

// Makes the calling thread use the C locale, and returns the locale that it had.
locale_t rg_enter_c_locale(void);
void rg_leave_c_locale(const locale_t *earlier);

// This declaration makes the calling thread use the C locale until the end of the scope.
#define RG_IN_C_LOCALE                                                                             \
    __attribute__((cleanup(rg_leave_c_locale), unused)) const locale_t rg_earlier_locale =         \
        rg_enter_c_locale()
