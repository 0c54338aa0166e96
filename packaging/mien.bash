# shellcheck shell=bash
# Commands and options come from mien's own help, so they can't go out of date.
_mien() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=() choices=""
    [[ $COMP_CWORD -gt 1 && ${COMP_WORDS[1]} =~ ^(analyze|enroll|compare|group|find|tag|folders|visits|watch|blur|gallery|cameras|bench)$ ]] &&
        command=("${COMP_WORDS[1]}")
    [[ $COMP_CWORD -gt 2 && ${command[0]-} =~ ^(gallery|folders)$ && ${COMP_WORDS[2]} != -* ]] && command+=("${COMP_WORDS[2]}")

    if [[ $previous == --matching ]]; then
        choices="strict balanced lenient"
    elif [[ $previous == --detector ]]; then
        choices="mtcnn yunet both"
    elif [[ $previous == --style ]]; then
        choices="blur pixelate solid picture"
    elif [[ $word == -* ]]; then
        choices=$("$1" "${command[@]}" --help 2>/dev/null | grep -oE -- '--[a-z-]+')
    elif [[ $COMP_CWORD == 1 || $previous =~ ^(gallery|folders)$ ]]; then
        choices=$("$1" "${command[@]}" --help 2>/dev/null | sed -nE '/^Subcommands/I,/^$/s/^  ([a-z-]+) .*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _mien mien
