#!/usr/bin/env bash
# Formatting, linters and type checks:  tests/lint.sh BUILD   (which has compile_commands.json)
set -euo pipefail
build=$(realpath "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/.."

files() {
    find bench cuda examples include io jobs mpi python src tests .ci -regextype posix-extended \
        -type f -regex ".*($1)" -print0
}

files '\.(c|h|cpp|cu|cuh)' | xargs -0 clang-format --dry-run -Werror
files '\.(sh|sbatch|bash)|\.ci/run' | xargs -0 shellcheck
ruff check --quiet .
ruff format --quiet --check .
mypy --no-error-summary bench examples python/randgrid src

# clang-tidy sees each C and C++ file as the build does, less gcc's own flags. The .cu files come
# as the stand-in runtime builds them.
python - "$build" <<'END'
import json, os, re, sys
build = sys.argv[1]
entries = {}
for entry in json.load(open(f"{build}/compile_commands.json")):
    entry["command"] = re.sub(r" -fsched\S+", "", entry["command"])
    if entry["file"].endswith((".c", ".cpp")):
        isa = re.findall(r"RG_ISA=\w+", entry["command"])
        entries.setdefault((entry["file"], *isa), entry)
os.makedirs(f"{build}/tidy", exist_ok=True)
json.dump(list(entries.values()), open(f"{build}/tidy/compile_commands.json", "w"))
open(f"{build}/tidy/files", "w").write("\0".join({entry["file"] for entry in entries.values()}))
END
# The analyzer gets its shallow mode's budget for each function.
xargs -0 -P "$(nproc)" -n 8 clang-tidy --quiet --config-file=.clang-tidy -p "$build/tidy" \
    --extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=75000} \
    <"$build/tidy/files" 2> >(grep -v 'warnings\? generated' >&2)
