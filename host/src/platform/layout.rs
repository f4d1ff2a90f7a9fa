//! Asks the desktop what is printed on the keyboard. winit says so only of a key that is pressed.

use std::ffi::CString;
use std::fs::File;
use std::os::unix::fs::FileExt;

use wayland_client::protocol::wl_keyboard::{self, WlKeyboard};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::{self, Capability, WlSeat};
use wayland_client::{Connection, Dispatch, QueueHandle, WEnum};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::platform::scancode::PhysicalKeyExtScancode;
use x11rb::protocol::xproto::ConnectionExt;
use xkbcommon_dl as xkb;
use xkeysym::Keysym;

use super::Layout;

/// XKB numbers a key eight higher than the kernel does.
const FIRST_KEY: u8 = 8;
/// The keys that type all lie among this many.
const KEYS: u8 = 128;

/// The first of the user's layouts: switching to another changes nothing that is printed.
pub fn keyboard_layout() -> Option<Layout> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    // winit chooses the same way.
    let is_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
    let symbols = if is_wayland { ask_wayland() } else { ask_x11() }?;
    let entry = |(scancode, symbol): (u32, u32)| -> Option<(KeyCode, char)> {
        let PhysicalKey::Code(key) = PhysicalKey::from_scancode(scancode) else { return None };
        let printed = match Keysym::new(symbol) {
            Keysym::dead_grave => '`',
            Keysym::dead_acute => '´',
            Keysym::dead_circumflex => '^',
            Keysym::dead_tilde => '~',
            Keysym::dead_diaeresis => '¨',
            symbol => symbol.key_char()?,
        };
        Some((key, printed))
    };
    Some((0..).zip(symbols).filter_map(entry).collect())
}

/// Each key's symbol, in the kernel's order.
fn ask_x11() -> Option<Vec<u32>> {
    let (connection, _) = x11rb::connect(None).ok()?;
    let map = connection.get_keyboard_mapping(FIRST_KEY, KEYS).ok()?.reply().ok()?;
    Some(map.keysyms.into_iter().step_by(map.keysyms_per_keycode.max(1).into()).collect())
}

fn ask_wayland() -> Option<Vec<u32>> {
    // That variable hands over one connection, which is winit's.
    if std::env::var_os("WAYLAND_SOCKET").is_some() {
        return None;
    }
    let connection = Connection::connect_to_env().ok()?;
    let (mut queue, mut keymap) = (connection.new_event_queue(), Keymap(None));
    connection.display().get_registry(&queue.handle(), ());
    // One each for the seat, its keyboard and the keymap.
    (0..3).try_for_each(|_| queue.roundtrip(&mut keymap).map(drop)).ok()?;
    let (text, library) = (keymap.0?, xkb::xkbcommon_option()?);
    // SAFETY: the text ends in a zero, each object is checked and used only before its release, and
    // a list of symbols is read only if the library says that it has one.
    unsafe {
        let context = (library.xkb_context_new)(xkb::xkb_context_flags::XKB_CONTEXT_NO_FLAGS);
        context.as_ref()?;
        let keymap = (library.xkb_keymap_new_from_string)(
            context,
            text.as_ptr(),
            xkb::xkb_keymap_format::XKB_KEYMAP_FORMAT_TEXT_V1,
            xkb::xkb_keymap_compile_flags::XKB_KEYMAP_COMPILE_NO_FLAGS,
        );
        (library.xkb_context_unref)(context);
        keymap.as_ref()?;
        let symbol = |key: u8| {
            let mut list = std::ptr::null();
            let count =
                (library.xkb_keymap_key_get_syms_by_level)(keymap, key.into(), 0, 0, &mut list);
            if count > 0 { *list } else { 0 }
        };
        let symbols = (FIRST_KEY..FIRST_KEY + KEYS).map(symbol).collect();
        (library.xkb_keymap_unref)(keymap);
        Some(symbols)
    }
}

/// The compositor's keymap, once it has come.
struct Keymap(Option<CString>);

impl Dispatch<WlRegistry, ()> for Keymap {
    fn event(
        _: &mut Self,
        registry: &WlRegistry,
        event: wl_registry::Event,
        (): &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        if let wl_registry::Event::Global { name, interface, .. } = event
            && interface == "wl_seat"
        {
            registry.bind::<WlSeat, _, _>(name, 1, queue, ());
        }
    }
}

impl Dispatch<WlSeat, ()> for Keymap {
    fn event(
        _: &mut Self,
        seat: &WlSeat,
        event: wl_seat::Event,
        (): &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        if let wl_seat::Event::Capabilities { capabilities: WEnum::Value(has) } = event
            && has.contains(Capability::Keyboard)
        {
            seat.get_keyboard(queue, ());
        }
    }
}

impl Dispatch<WlKeyboard, ()> for Keymap {
    fn event(
        keymap: &mut Self,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_keyboard::Event::Keymap { fd, size, .. } = event {
            let mut text = vec![0; size as usize];
            if File::from(fd).read_exact_at(&mut text, 0).is_ok() {
                text.retain(|byte| *byte != 0);
                keymap.0 = CString::new(text).ok();
            }
        }
    }
}
