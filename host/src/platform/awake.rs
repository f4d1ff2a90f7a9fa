//! Puts the screensaver off, as a key or the mouse would.

pub use system::Awake;

#[cfg(target_os = "linux")]
mod system {
    use wayland_client::backend::{Backend, ObjectId};
    use wayland_client::globals::{GlobalListContents, registry_queue_init};
    use wayland_client::protocol::wl_registry::{self, WlRegistry};
    use wayland_client::protocol::wl_surface::WlSurface;
    use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, delegate_noop};
    use wayland_protocols::wp::idle_inhibit::zv1::client::zwp_idle_inhibit_manager_v1::ZwpIdleInhibitManagerV1 as Manager;
    use wayland_protocols::wp::idle_inhibit::zv1::client::zwp_idle_inhibitor_v1::ZwpIdleInhibitorV1 as Inhibitor;
    use winit::raw_window_handle::{
        HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle,
    };
    use winit::window::Window;
    use x11rb::protocol::xproto::{ConnectionExt, ScreenSaver};

    /// It must be dropped before its window.
    #[derive(Default)]
    pub struct Awake(Option<Inhibition>);

    /// Wayland has no way to report activity, only to forbid idling while a surface shows.
    struct Inhibition(Inhibitor, EventQueue<Deaf>);

    struct Deaf;

    impl Awake {
        pub fn keep(&mut self, window: &Window, is_playing: bool) {
            let handles = window.display_handle().ok().zip(window.window_handle().ok());
            match handles.map(|(display, window)| (display.as_raw(), window.as_raw())) {
                _ if !is_playing => self.0 = None,
                Some((RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(surface))) => {
                    self.0 = self.0.take().or_else(|| {
                        // SAFETY: both are the window's, which outlives what is made of them here.
                        let (backend, surface) = unsafe {
                            let (display, surface) = (display.display, surface.surface);
                            let id =
                                ObjectId::from_ptr(WlSurface::interface(), surface.as_ptr().cast());
                            (Backend::from_foreign_display(display.as_ptr().cast()), id.ok()?)
                        };
                        Inhibition::begin(&Connection::from_backend(backend), surface)
                    });
                }
                _ => {
                    if let Ok((connection, _)) = x11rb::connect(None) {
                        connection.force_screen_saver(ScreenSaver::RESET).map(|it| it.check()).ok();
                    }
                }
            }
        }
    }

    impl Inhibition {
        fn begin(connection: &Connection, surface: ObjectId) -> Option<Self> {
            let surface = WlSurface::from_id(connection, surface).ok()?;
            let (globals, queue) = registry_queue_init(connection).ok()?;
            let manager: Manager = globals.bind(&queue.handle(), 1..=1, ()).ok()?;
            let inhibitor = manager.create_inhibitor(&surface, &queue.handle(), ());
            manager.destroy();
            Some(Self(inhibitor, queue))
        }
    }

    impl Drop for Inhibition {
        fn drop(&mut self) {
            self.0.destroy();
            self.1.flush().ok();
        }
    }

    delegate_noop!(Deaf: Manager);
    delegate_noop!(Deaf: Inhibitor);

    impl Dispatch<WlRegistry, GlobalListContents> for Deaf {
        fn event(
            _: &mut Self,
            _: &WlRegistry,
            _: wl_registry::Event,
            _: &GlobalListContents,
            _: &Connection,
            _: &QueueHandle<Self>,
        ) {
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    #[derive(Default)]
    pub struct Awake {}

    impl Awake {
        pub fn keep(&mut self, _: &winit::window::Window, _is_playing: bool) {
            #[cfg(windows)]
            {
                use windows_sys::Win32::System::Power::{
                    ES_CONTINUOUS, ES_DISPLAY_REQUIRED, SetThreadExecutionState,
                };
                let need = if _is_playing { ES_DISPLAY_REQUIRED } else { 0 };
                // SAFETY: it takes only flags.
                unsafe { SetThreadExecutionState(ES_CONTINUOUS | need) };
            }
            #[cfg(target_os = "macos")]
            if _is_playing {
                // The system's own tool declares the user active, and ends after a second.
                let mut tool = std::process::Command::new("/usr/bin/caffeinate");
                std::thread::spawn(move || tool.args(["-u", "-t", "1"]).status());
            }
        }
    }
}
