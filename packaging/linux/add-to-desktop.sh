#!/bin/sh
# ./add-to-desktop.sh            list this copy in your menu, and open .bayes files with it
# ./add-to-desktop.sh --remove   undo that
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/bayes-explorer.desktop
icon=$data/icons/hicolor/scalable/apps/bayes-explorer.svg
type=$data/mime/packages/bayes-explorer.xml

if [ "${1-}" = --remove ]; then
    rm -f "$entry" "$icon" "$type"
else
    install -D -m 644 "$here/bayes-explorer.svg" "$icon"
    install -D -m 644 "$here/bayes-explorer.xml" "$type"
    mkdir -p "$data/applications"
    # The format escapes twice: once within quotes, and once for any value.
    program=$(printf %s "$here/bayes-explorer" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    {
        grep -v ^Exec= "$here/bayes-explorer.desktop"
        printf 'Exec="%s" %%f\n' "$program"
    } >"$entry"
fi
# A desktop that has neither tool has no such cache.
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
