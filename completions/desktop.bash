# Tab completion for desktop, in bash.
_desktop() {
  local kind candidate
  COMPREPLY=()
  {
    IFS= read -r kind
    while IFS= read -r candidate; do COMPREPLY+=("$candidate"); done
  } < <(command desktop __complete bash "${COMP_LINE:0:COMP_POINT}" 2>/dev/null </dev/null)
  case $kind in
    files) ;;
    programs) while IFS= read -r candidate; do COMPREPLY+=("$candidate"); done < <(compgen -c -- "$2") ;;
    # bash 3 has no compopt, and offers files when nothing else fits.
    *) compopt +o default 2>/dev/null ;;
  esac
  return 0
}
complete -o default -F _desktop desktop
