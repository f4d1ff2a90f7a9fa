//! The standard streams on Windows, where a program may have no console at all.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle, RawHandle};

use windows_sys::Win32::System::Console::{
    ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_HANDLE,
    STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};
use windows_sys::w;

/// A bundle opens no console. Started from one, it prints there, unless it has been redirected.
pub fn join_console() {
    // SAFETY: the handles that are put back are those that the process was given, and stay open.
    unsafe {
        let streams = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE];
        let given = streams.map(|which| (which, GetStdHandle(which)));
        AttachConsole(ATTACH_PARENT_PROCESS);
        for (which, handle) in given.into_iter().filter(|(_, handle)| !handle.is_null()) {
            SetStdHandle(which, handle);
        }
    }
}

/// Shows an error in a dialog, if there is no stderr on which it could be read.
pub fn show_unseen_error(error: &str) {
    if io::stderr().as_raw_handle().is_null() {
        let text: Vec<u16> = error.encode_utf16().chain([0]).collect();
        // SAFETY: both texts end in a zero.
        unsafe {
            MessageBoxW(
                std::ptr::null_mut(),
                text.as_ptr(),
                w!("The game cannot run"),
                MB_ICONERROR,
            )
        };
    }
}

/// Takes stdout for the caller alone. Whatever else prints from now on goes to stderr.
pub fn take_stdout() -> io::Result<File> {
    take_stream(io::stdout(), STD_OUTPUT_HANDLE, io::stderr().as_raw_handle())
}

/// Takes stdin for the caller alone. Whatever else reads from now on finds it empty.
pub fn take_stdin() -> io::Result<File> {
    take_stream(io::stdin(), STD_INPUT_HANDLE, File::open("NUL")?.into_raw_handle())
}

fn take_stream(stream: impl AsHandle, which: STD_HANDLE, stand_in: RawHandle) -> io::Result<File> {
    let original = stream.as_handle().try_clone_to_owned()?;
    // SAFETY: the stand-in is never closed.
    if unsafe { SetStdHandle(which, stand_in) } == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(original.into())
}

/// Sends stdout and stderr nowhere, until the result is dropped.
pub fn mute_output() -> io::Result<impl Drop> {
    struct Muted([RawHandle; 2], File);
    fn point_at(handles: [RawHandle; 2]) {
        for (which, handle) in [STD_OUTPUT_HANDLE, STD_ERROR_HANDLE].into_iter().zip(handles) {
            // SAFETY: the handle stays open for as long as it is the stream.
            unsafe { SetStdHandle(which, handle) };
        }
    }
    impl Drop for Muted {
        fn drop(&mut self) {
            point_at(self.0);
        }
    }
    let streams = [io::stdout().as_raw_handle(), io::stderr().as_raw_handle()];
    let muted = Muted(streams, File::options().write(true).open("NUL")?);
    point_at([muted.1.as_raw_handle(); 2]);
    Ok(muted)
}
