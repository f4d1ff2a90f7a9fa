//! How many of winit's events a notch of the wheel makes.

/// Two, where X11 has no device that scrolls, as under VNC. A notch is then a button's press and its
/// release, and winit reports both alike.
pub fn events_per_notch(_window: &winit::window::Window) -> f32 {
    #[cfg(target_os = "linux")]
    {
        use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
        use x11rb::protocol::xinput::{ConnectionExt, Device};

        let can_scroll = || {
            let (connection, _) = x11rb::connect(None).ok()?;
            connection.xinput_xi_query_version(2, 1).ok()?;
            let devices = connection.xinput_xi_query_device(Device::ALL).ok()?.reply().ok()?.infos;
            let mut classes = devices.iter().flat_map(|device| &device.classes);
            Some(classes.any(|class| class.data.as_scroll().is_some()))
        };
        let handle = _window.window_handle().map(|handle| handle.as_raw());
        if matches!(handle, Ok(RawWindowHandle::Xlib(_))) && can_scroll() == Some(false) {
            return 2.0;
        }
    }
    1.0
}
