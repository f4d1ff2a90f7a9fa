#!/bin/sh
# Turns the SVGs in this folder into the PNGs in the folder above.
#
#   ./render.sh             every sprite
#   ./render.sh ship dart   only these
#
# Needs rsvg-convert (Debian: librsvg2-bin). If optipng is installed, it shrinks the PNGs.
#
# Conventions:
# - An SVG's width and height are the sprite's size in the game's units.
#   The PNG has twice as many pixels each way, except the backdrop, which has the same.
# - A sprite points up, and (0, 0) is its centre and pivot. Its background is transparent, with
#   enough margin for the glow to fade out.
# - A craft is a dark hull, a neon outline in one colour, and a hot core. A player's is white.
# - A hostile bullet has a white core, a red body and a black outline.
# - What the game tints is white. Letters are paths, so no font is needed.
set -eu
cd "$(dirname "$0")"

if ! command -v rsvg-convert >/dev/null; then
    echo "render.sh: rsvg-convert is missing; install it (Debian: librsvg2-bin)" >&2
    exit 1
fi

[ $# -gt 0 ] || set -- *.svg
for name; do
    name=$(basename -- "$name" .svg)
    if [ ! -f "$name.svg" ]; then
        echo "render.sh: there is no $name.svg in $PWD; name a sprite there, such as ship" >&2
        exit 1
    fi
    zoom=2
    [ "$name" != backdrop ] || zoom=1

    # Made aside and then moved: a running game never sees half a file, and a broken SVG
    # leaves the old PNG in place.
    draft="./$name.part"
    trap 'rm -f "$draft"' EXIT
    rsvg-convert --zoom "$zoom" --output "$draft" "./$name.svg"
    if command -v optipng >/dev/null; then
        optipng -quiet -nx -strip all "$draft"
    fi
    mv "$draft" "../$name.png"
done
