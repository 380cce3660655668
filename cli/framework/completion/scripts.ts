/**
 * Each script hands the line to `desktop __complete`, so that the parser alone knows what goes where.
 * The answer is a line with its kind (words, files or programs), then a candidate on each line.
 */

const bash = `# Tab completion for desktop, in bash.
_desktop() {
  local kind candidate
  COMPREPLY=()
  {
    IFS= read -r kind
    while IFS= read -r candidate; do COMPREPLY+=("$candidate"); done
  } < <(command desktop __complete bash "\${COMP_LINE:0:COMP_POINT}" 2>/dev/null </dev/null)
  case $kind in
    files) ;;
    programs) while IFS= read -r candidate; do COMPREPLY+=("$candidate"); done < <(compgen -c -- "$2") ;;
    # bash 3 has no compopt, and offers files when nothing else fits.
    *) compopt +o default 2>/dev/null ;;
  esac
  return 0
}
complete -o default -F _desktop desktop
`;

const zsh = `#compdef desktop
# Tab completion for desktop, in zsh.
_desktop() {
  local -a answer
  answer=("\${(@f)$(command desktop __complete zsh "\${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null </dev/null)}")
  [[ $PREFIX == --*=* ]] && compset -P 1 '*='
  case $answer[1] in
    files) _files ;;
    programs) _command_names -e ;;
    *)
      shift answer
      _describe desktop answer -M 'm:{a-zA-Z}={A-Za-z}'
      ;;
  esac
}
if [[ $funcstack[1] == _desktop ]]; then _desktop "$@"; else compdef _desktop desktop; fi
`;

const fish = `# Tab completion for desktop, in fish.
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
            string join \\n -- $answer[2..]
    end
end
complete -c desktop -f -a '(__desktop_complete)'
`;

export const SCRIPTS = { bash, zsh, fish };
