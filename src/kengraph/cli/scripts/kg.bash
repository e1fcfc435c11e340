# Completion for kg. In ~/.bashrc: eval "$(kg completion bash)"
_kg() {
    local kind word
    COMPREPLY=()
    {
        read -r kind
        while IFS= read -r word; do COMPREPLY+=("$word"); done
    } < <(_KG_COMPLETE=bash "${1/#\~/$HOME}" "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)
    # The bash of macOS has no compopt.
    case $kind:${COMPREPLY[0]-} in
        file:*) compopt -o default 2>/dev/null ;;
        dir:*) compopt -o dirnames 2>/dev/null ;;
        */) compopt -o nospace 2>/dev/null ;;
    esac
    return 0
}
complete -F _kg kg
