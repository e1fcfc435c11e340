# Completion for kg. In ~/.config/fish/config.fish: kg completion fish | source
function __kg_complete
    set -l lines (env _KG_COMPLETE=fish kg (commandline -cp | string collect) 2>/dev/null)
    switch "$lines[1]"
        case file
            __fish_complete_path (commandline -ct)
        case dir
            __fish_complete_directories (commandline -ct)
        case plain
            string join -- \n $lines[2..]
    end
end
complete --command kg --erase
complete --command kg --no-files --arguments '(__kg_complete)'
