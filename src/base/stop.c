#include "base/stop.h"

static _Thread_local const atomic_bool *stop_flag;

void rg_set_stop_flag(const atomic_bool *flag) { stop_flag = flag; }
const atomic_bool *rg_stop_flag(void) { return stop_flag; }

randgrid_status rg_check_stop(void) {
    return stop_flag && *stop_flag ? RG_FAIL(RG_STOPPED, "stopped") : RANDGRID_OK;
}
