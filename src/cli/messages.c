#include "cli/messages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/launcher.h"
#include "cli/progress.h"

enum { SPOKEN_TAG = 99 };

void rg_put_visibly(const char *text, FILE *out) {
    static const char named[] = "\r\n\t";
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        const char *place = strchr(named, *at);
        if (place)
            fprintf(out, "\\%c", "rnt"[place - named]);
        // the C1 control characters, and the no-break space
        else if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] <= 0xa0)
            fprintf(out, "\\u%04x", *++at);
        else if (*at < 0x20 || *at == 0x7f)
            fprintf(out, "\\x%02x", *at);
        else
            fputc(*at, out);
    }
}

static void say(const char *kind, const char *text) {
    char line[4 * RG_ERROR_BYTES] = "";
    FILE *out = fmemopen(line, sizeof line - 1, "w");
    if (out) {
        rg_put_visibly(text, out);
        fclose(out);
    }
    rg_progress_clear();
    fprintf(stderr, "randgrid: %s%s\n", kind, out ? line : text);
}

void rg_say(const char *text) { say("", text); }

// A note that repeats the last one is dropped. A command that covers many datasets would otherwise
// name its back end once for each.
static void note(void *unused, rg_note_kind kind, const char *text) {
    static char latest[RG_ERROR_BYTES];
    (void)unused;
    if (kind == RG_WARNING || strcmp(text, latest) != 0)
        say(kind == RG_WARNING ? "warning: " : "", text);
    snprintf(latest, sizeof latest, "%s", text);
}

static void warn_only(void *context, rg_note_kind kind, const char *text) {
    if (kind == RG_WARNING)
        note(context, kind, text);
}

rg_callbacks rg_console_callbacks(bool quiet) {
    return quiet ? (rg_callbacks){.note = warn_only}
                 : (rg_callbacks){.note = note, .progress = rg_progress_show};
}

static bool another_has_spoken(const rg_team *team, uint64_t milliseconds) {
    int spoken = 0;
    for (uint64_t waited = 0; !spoken && waited <= milliseconds; waited++) {
        usleep(1000);
        MPI_Iprobe(MPI_ANY_SOURCE, SPOKEN_TAG, team->all, &spoken, MPI_STATUS_IGNORE);
    }
    return spoken;
}

// On MPI_Abort, the launchers of MPICH and Open MPI 5 drop any output that they have not yet passed
// on. So this waits until the launcher has read the pipe, and then a little longer for it to print.
static void let_launcher_forward(void) {
    struct stat about;
    if (fstat(STDERR_FILENO, &about) != 0 || !S_ISFIFO(about.st_mode))
        return;
    int unread = 1;
    for (int waited = 0; unread > 0 && waited < 3000; waited++) {
        usleep(1000);
        if (ioctl(STDERR_FILENO, FIONREAD, &unread) != 0)
            break;
    }
    usleep(100000);
}

// Ranks often fail together, as they do on a full disk. Each waits for a time that depends on its
// number, and the first to print tells the others not to.
void rg_say_and_abort(const rg_team *team) {
    if (another_has_spoken(team, 50 * (uint64_t)(team->rank % 64))) {
        sleep(5);
    } else {
        rg_team_name_rank(team);
        rg_say(rg_error_message());
        for (int rank = 0; rank < team->size; rank++) {
            MPI_Request unawaited;
            MPI_Isend(NULL, 0, MPI_BYTE, rank, SPOKEN_TAG, team->all, &unawaited);
            MPI_Request_free(&unawaited);
        }
    }
    if (team->size > 1) {
        let_launcher_forward();
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    rg_launcher_clean_up();
    _exit(EXIT_FAILURE);
}
