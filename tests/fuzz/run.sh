#!/usr/bin/env bash
# Fuzzes the parsers under ASan and UBSan:  tests/fuzz/run.sh [LIBFUZZER OPTIONS]   (ten minutes)
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(($# > 0)) || set -- -max_total_time=600

clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE \
    -I"$root/include" -I"$root/src" "$root/tests/fuzz/options.c" \
    "$root/src/cli/options.c" \
    "$root"/src/{base,generators,distributions,recipe,text}/*.c -lm -o "$work/fuzz"
mkdir "$work/corpus"
seed() { printf '%s' "$*" | tr ' ' '\n' >"$(mktemp -p "$work/corpus")"; }
seed --seed 1 --nb 2^10 --nt=0x100 --np 1_024 --distribution normal --mean -1.5 --stddev 2e-3
seed --state 10407,-1,2,NA,4L,5,6 --count 2.5e3 --spacing substream --first-substream 7 --epoch 3 --no-stream --resolution 53
seed --generator mtgp32 --sets ranks --first-set 3 --like x --type float --nb 9 --offset 1e19
seed --generator philox --seed 0xffffffffffffffff --sequence-version 2 --distribution exponential --count 9
seed --low -1 --high 1 --seed 1 --count 1 --hint a=b --dry-run --ranks 4 --backend cpu --json
seed --seed 1 --stream dW --replicate 3 --shape path=2^4,step=3x5 --select path=-1,1:2
seed --seed 1 --count 1 --distribution categorical --weights 1,0,2.5 --type int32
seed --seed 1 --count 1 --distribution binomial --trials 9 --probability 0.5
seed --generator sobol --seed 1 --distribution normal --shape 8,5,3 --bridge --correlation 0.5 --first-dimension 9
seed 'x;d' '-1,5;0' '#c' '"2";1e3;'
seed --seed 1 --shape 8,2,2 --distribution normal --bridge --times 0.5,2 --correlation '[[1,0],[0,1]]' --variable a --mean 1
seed low,high,n 0,1,5 2,3,1
seed 1,5 2,3 4
seed ,a,b a,1,0.5 b,0.5,1
seed 'c(1,2,3,4,5,6)'
seed 'array([np.uint32(1),2.,3.0,4,5,6],dtype=uint32)'
"$work/fuzz" -max_len=400 "$@" "$work/corpus"
