# shellcheck shell=bash
# Bash completion for randgrid. Commands, options and their choices come from the program's own --help.
_randgrid() {
    local program=${COMP_WORDS[0]} typed=${COMP_WORDS[COMP_CWORD]} words=""
    local previous=${COMP_WORDS[COMP_CWORD - 1]}
    if ((COMP_CWORD == 1)); then
        words="$("$program" --help | awk '/^  [a-z]+  +[A-Z]/ { print $1 }') --help --version"
    elif [[ $typed == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | awk '/^  --/ { print $1 }')
    else
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            awk -v wanted="$previous" '/^  --/ { option = $1 } /^      [a-z]/ && option == wanted { print $1 }')
        case $previous in
        --resolution) words="32 53" ;;
        --sets) words="ranks" ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}
complete -o default -F _randgrid randgrid
