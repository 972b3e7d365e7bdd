#!/bin/sh
# Adds the bundle, where it stands, to this user's menu and opens .tacmap files with it. --remove undoes that.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/tacmap.desktop
icon=$data/icons/hicolor/scalable/apps/tacmap.svg
mime=$data/mime/packages/tacmap.xml

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$icon" "$mime"
else
    mkdir -p "$(dirname "$entry")" "$(dirname "$icon")" "$(dirname "$mime")"
    cp "$here/tacmap.svg" "$icon"
    cp "$here/tacmap-mime.xml" "$mime"
    # A desktop entry escapes a quoted path twice, and doubles its percent signs.
    program=$(printf %s "$here/tacmap" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
    { grep -v '^Exec=' "$here/tacmap.desktop"; printf 'Exec="%s" %%f\n' "$program"; } >"$entry"
fi
# Desktops without these tools read the files directly.
update-mime-database "$data/mime" >/dev/null 2>&1 || true
update-desktop-database "$data/applications" >/dev/null 2>&1 || true
