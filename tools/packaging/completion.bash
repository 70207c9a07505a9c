# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
# Bash completion for pmcctl, which knows its own commands, options, workloads and events.

_pmcctl() {
	local line=${COMP_LINE:0:COMP_POINT} words candidate kept
	# The dot keeps an empty last word.
	# shellcheck disable=SC2162 # backslashes quote here as they do on the command line
	read -a words <<<"$line."
	words[-1]=${words[-1]%.}
	# Bash replaces only $2, which starts after any = or : in the word.
	kept=${words[-1]%"${2//\\/}"}
	COMPREPLY=()
	while IFS= read -r candidate; do
		if [[ $candidate == :* ]]; then
			compopt -o filenames 2>/dev/null
			mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -A "${candidate#:}" -- "${2//\\/}")
		else
			COMPREPLY+=("${candidate#"$kept"}")
		fi
	done < <("${1/#\~/$HOME}" help --complete -- "${words[@]:1}" 2>/dev/null)
}

complete -F _pmcctl pmcctl
