#compdef kg
# Completion for kg. In ~/.zshrc, after compinit: eval "$(kg completion zsh)"
_kg() {
    local -a lines whole folders
    lines=("${(@f)$(_KG_COMPLETE=zsh ${~words[1]} "${(j: :)words[1,CURRENT]}" 2>/dev/null)}")
    case $lines[1] in
        file) compset -P '--*='; _files ;;
        dir) compset -P '--*='; _files -/ ;;
        *)
            shift lines
            whole=(${lines:#*/})
            folders=(${(M)lines:#*/})
            _describe kg whole -- folders -S ''
            ;;
    esac
}
if [[ $funcstack[1] == _kg ]]; then _kg; else compdef _kg kg; fi
