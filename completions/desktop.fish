# Tab completion for desktop, in fish.
function __desktop_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l answer (command desktop __complete fish $words[2..] "$current" 2>/dev/null </dev/null)
    switch "$answer[1]"
        case files
            # fish offers files to a command that it does not know.
            complete -C "__desktop_takes_files $current"
        case programs
            __fish_complete_command
        case words
            string join \n -- $answer[2..]
    end
end
complete -c desktop -f -a '(__desktop_complete)'
