# Turns a filter's --help into its completions.
#
# Variables: `shell` is bash or zsh.

NR == 1 { name = $2 }

/^Examples:$/ { exit }

match($0, /^  (-., )?--[^ ]+/) {
  form = substr($0, 1, RLENGTH)
  texts[++count] = substr($0, RLENGTH + 1)
  sub(/.* /, "", form)
  forms[count] = form
  next
}

/^   / { texts[count] = texts[count] $0 }

# The words that a flag takes, where its text opens with their list.
function choices(text) {
  if (!match(text, /^[a-z][a-z0-9-]*( \(the default\))?((,| or) [a-z][a-z0-9-]*( \(the default\))?)+($| \(|[:;])/)) return ""
  text = substr(text, 1, RLENGTH)
  gsub(/ \(the default\)|,| or| \($|[:;]$/, "", text)
  return text
}

function print_bash(    i) {
  print "_profconv_" name "() {"
  print "  local flag=$3 word=$2 words"
  print "  [[ $word != = ]] || word="
  print "  [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD - 2]}"
  print "  case $flag in"
  for (i = 1; i <= count; i++) {
    all = all " " flags[i] (values[i] == "" ? "" : "=")
    if (lists[i] != "") print "    " flags[i] ") words='" lists[i] "' ;;"
  }
  print "    *) [[ $word == -* ]] && words='" substr(all, 2) "' ;;"
  print "  esac"
  print "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")"
  print "  [[ ${COMPREPLY[0]} != *= ]] || compopt -o nospace 2> /dev/null"
  print "}"
  print "complete -o default -F _profconv_" name " " name
}

function print_zsh(    i, text, value) {
  print "#compdef " name
  print "_arguments \\"
  for (i = 1; i <= count; i++) {
    text = texts[i]
    gsub(/[][\\]/, "\\\\&", text)
    gsub(/'/, "'\\''", text)
    value = values[i] == "" ? "" : ":" values[i] ":" (lists[i] == "" ? "_files" : "(" lists[i] ")")
    print "  '*" flags[i] (value == "" ? "" : "=") "[" text "]" value "' \\"
  }
  print "  '*:file:_files'"
}

END {
  for (i = 1; i <= count; i++) {
    gsub(/ +/, " ", texts[i])
    sub(/^ /, "", texts[i])
    at = index(forms[i] "=", "=")
    flags[i] = substr(forms[i], 1, at - 1)
    values[i] = substr(forms[i], at + 1)
    gsub(/[^A-Za-z]/, "-", values[i])
    lists[i] = values[i] == "" ? "" : choices(texts[i])
  }
  if (shell == "bash") print_bash()
  else print_zsh()
}
