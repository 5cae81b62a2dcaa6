# shellcheck shell=bash
# Bash completion for randgrid. Commands and options come from the program's own --help.
_randgrid() {
    local program=${COMP_WORDS[0]} typed=${COMP_WORDS[COMP_CWORD]} words=""
    local previous=${COMP_WORDS[COMP_CWORD - 1]}
    if ((COMP_CWORD == 1)); then
        words="$("$program" --help | awk '/^  [a-z]+  +[A-Z]/ { print $1 }') --help --version"
    elif [[ $typed == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | awk '/^  --/ { print $1 }')
    else
        case $previous in
        --generator) words="mrg32k3a mtgp32-11213 mtgp32-23209 mtgp32-44497 mt19937" ;;
        --distribution) words="uniform exponential normal bits" ;;
        --type) words="float64 float32" ;;
        --resolution) words="32 53" ;;
        --spacing) words="packed substream" ;;
        --backend) words="auto cpu cuda" ;;
        --format) words="text raw" ;;
        --sets) words="ranks" ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}
complete -o default -F _randgrid randgrid
