#!/usr/bin/env bash
# Makes docs/live-edit.gif: types into a real editor beside the real game, saves, and films the screen.
# It needs Xvfb, xdotool, xterm, nano, ffmpeg, gifsicle and the DejaVu fonts, and a quiet machine.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
hotshot=$CARGO_TARGET_DIR/debug/hotshot gif=$PWD/docs/live-edit.gif

work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$work"' EXIT
export XDG_CONFIG_HOME=$work XDG_DATA_HOME=$work LC_ALL=C.UTF-8
unset WAYLAND_DISPLAY

# Waits for some text to turn up in a file.
await() {
    timeout 600 bash -c 'until grep -qs "$0" "$1"; do sleep 0.05; done' "$1" "$work/$2"
}

Xvfb -displayfd 1 -screen 0 1388x432x24 -nolisten tcp -noreset >"$work/display" 2>/dev/null &
await . display
DISPLAY=:$(<"$work/display")
export DISPLAY

# The edit is made in a copy, where the pilot flies.
"$hotshot" new "$work/game"
cd "$work/game"
sed -i 's/^\[resources\]$/&\nCheats = { autopilot = true, invulnerable = true, jump_to_wave = 4 }/' \
    assets/scenes/arcade.toml

file=gameplay/src/arcade/player/guns.rs
line=$(grep -n '^ *volley(world, fighter, craft, position, angle);$' $file | cut -d: -f1)
xterm -T editor -geometry 88x30+0+0 -fa 'DejaVu Sans Mono' -fs 8.5 -xrm 'Xft.dpi: 96' -bw 0 -b 2 \
    -xrm '*color2: #8fe39a' -xrm '*color4: #7683a5' -xrm '*color5: #e59bf0' \
    -bg '#0b0d17' -fg '#d8dee9' -e nano --nohelp --smarthome "+$line,17" $file &

mkfifo "$work/commands"
exec 3<>"$work/commands"
WINIT_X11_SCALE_FACTOR=0.75 "$hotshot" --scene arcade --seed 3 --control --paused \
    <&3 >"$work/events" &
await '"ready"' events
xdotool search --sync --name '^game$' windowmove 620 0

# The first save fills the compiler's cache, as it would in any sitting.
echo >>gameplay/src/lib.rs
await '"reloaded"' events
until grep -q '"previews":"idle"' "$work/events"; do
    echo stats >&3
    sleep 0.5
done
echo 'step 900' >&3
await '"step"' events
sleep 5
echo resume >&3
xdotool search --sync --name '^editor$' windowfocus --sync
sleep 1

ffmpeg -v error -f x11grab -draw_mouse 0 -framerate 10 -i "$DISPLAY" -t 8 \
    -c:v rawvideo "$work/film.nut" </dev/null &
filming=$!
await . film.nut
sleep 1
xdotool type --delay 70 $'for i in 0..12 {\r                    '
xdotool key End BackSpace BackSpace
xdotool type --delay 70 $' + i as f32 / 2.0);\r                }'
sleep 0.5
xdotool key ctrl+s
await '"generation":3' events
wait $filming

ffmpeg -v error -i "$work/film.nut" -filter_complex \
    'split[a][b];[a]palettegen=max_colors=64[p];[b][p]paletteuse=dither=none' "$work/film.gif"
gifsicle -O3 --lossy=80 "$work/film.gif" -o "$work/small.gif"
(($(wc -c <"$work/small.gif") < 3000000)) || { echo "the picture is over 3 MB" >&2; exit 1; }
cp "$work/small.gif" "$gif"
