#include "base/c_locale.h"

// The C library has the C locale built in, so making one allocates nothing and cannot fail.
locale_t rg_enter_c_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); }

void rg_leave_c_locale(const locale_t *earlier) { freelocale(uselocale(*earlier)); }
