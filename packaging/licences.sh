# shellcheck shell=bash
# What the packages say of the libraries in them.

# Prints the Debian packages that own some files.
owners() { xargs -n1 realpath | sed 's|^/usr/lib/|*lib/|' | xargs dpkg-query --search | cut -d: -f1 | sort -u; }

# Prints the packages that a program needs in order to link the library under a prefix.
development_packages() {
  sed -n 's/^Requires: //p' "$1/lib/pkgconfig/profconv.pc" | tr -s ', ' '\n' |
    sed 's|.*|*/pkgconfig/&.pc|' | xargs dpkg-query --search | cut -d: -f1 | sort -u
  echo llvm-19-dev
}

# Copies the licences of some packages under a prefix, with the common texts that they refer to.
add_licences() {
  local folder=$1/share/doc/profconv/licences package
  for package in "${@:2}"; do
    install -D -m 644 "/usr/share/doc/$package/copyright" "$folder/$package"
  done
  grep -ohE '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "$folder"/* | sort -u |
    while read -r text; do [[ ! -f $text ]] || install -m 644 "$text" "$folder"; done
}
