#include "base/units.h"

#include <stdio.h>

rg_words rg_size_words(double bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = 0;
    for (; bytes >= 1024 && unit < 6; unit++)
        bytes /= 1024;
    rg_words words;
    snprintf(words.text, sizeof words.text, "%.*f %s", unit == 0 ? 0 : 2, bytes, units[unit]);
    return words;
}

rg_words rg_time_words(double seconds) {
    rg_words words;
    const long whole = seconds < 1e9 ? (long)seconds : 1000000000;
    if (seconds < 60)
        snprintf(words.text, sizeof words.text, "%.*f s", seconds < 10 ? 2 : 0, seconds);
    else if (seconds < 3600)
        snprintf(words.text, sizeof words.text, "%ld min %ld s", whole / 60, whole % 60);
    else
        snprintf(words.text, sizeof words.text, "%ld h %ld min", whole / 3600, whole / 60 % 60);
    return words;
}
