#!/bin/sh
# Puts this copy of Galaxy in your menu, and lets it open its files. With --remove, takes it out again.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/galaxy.desktop
types=$data/mime/packages/galaxy-types.xml
icon=$data/icons/hicolor/scalable/apps/galaxy.svg

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$types" "$icon"
else
    mkdir -p "${entry%/*}" "${types%/*}" "${icon%/*}"
    cp "$here/galaxy-types.xml" "$types"
    cp "$here/galaxy.svg" "$icon"
    # Inside quotes, a desktop entry escapes " ` $ and \, then doubles every \ and every %.
    program=$(printf %s "$here/galaxy-gui" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v '^Exec=' "$here/galaxy.desktop"; printf 'Exec="%s" %%f\n' "$program"; } >"$entry"
fi
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
