#include "cli/stop_signal.h"

#include <signal.h>

#include "base/stop.h"

static atomic_bool requested; // any thread may take the signal

static void note_request(int signal_number) {
    (void)signal_number;
    requested = true;
}

void rg_catch_stop_signals(void) {
    struct sigaction action = {.sa_handler = note_request, .sa_flags = SA_RESTART};
    rg_set_stop_flag(&requested);
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    // A second Ctrl-C ends the program at once.
    action.sa_flags |= (int)SA_RESETHAND;
    sigaction(SIGINT, &action, NULL);
    signal(SIGXFSZ, SIG_IGN);
}
