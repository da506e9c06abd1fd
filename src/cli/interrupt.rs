//! Handles SIGINT (Ctrl-C) and SIGTERM, so that neither leaves a temporary file behind.
//!
//! The handler is installed on first use. Until then, the signals terminate the process as usual.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level::emulate_default_handler;
use tempfile::NamedTempFile;

struct InterruptState {
    is_handler_installed: bool,
    /// Whether the next SIGINT only sets `is_interrupted`, instead of terminating the process.
    is_deferred: bool,
    is_interrupted: bool,
    temporary_paths: Vec<PathBuf>,
}

static STATE: Mutex<InterruptState> = Mutex::new(InterruptState {
    is_handler_installed: false,
    is_deferred: false,
    is_interrupted: false,
    temporary_paths: Vec::new(),
});

fn lock_state() -> MutexGuard<'static, InterruptState> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes the first Ctrl-C set [`is_interrupted`] instead of terminating the process.
pub fn defer_first_interrupt() -> io::Result<()> {
    let mut state = lock_state();
    install_handler(&mut state)?;
    state.is_deferred = true;
    Ok(())
}

/// Whether a deferred Ctrl-C has been received.
pub fn is_interrupted() -> bool {
    lock_state().is_interrupted
}

/// Creates a file in `directory` that is deleted if it is dropped, or if a signal terminates the process.
pub fn create_temporary_file(directory: &Path) -> io::Result<NamedTempFile> {
    // The lock prevents the handler from running between the creation of the file and its registration.
    let mut state = lock_state();
    install_handler(&mut state)?;
    // `File::create_new` applies the usual permissions, whereas `tempfile` would make the file private.
    let file = tempfile::Builder::new().make_in(directory, |path| fs::File::create_new(path))?;
    state.temporary_paths.push(file.path().into());
    Ok(file)
}

fn install_handler(state: &mut InterruptState) -> io::Result<()> {
    if !std::mem::replace(&mut state.is_handler_installed, true) {
        let mut receive_signal = create_signal_receiver()?;
        thread::Builder::new()
            .spawn(move || std::iter::from_fn(&mut receive_signal).for_each(handle_signal))?;
    }
    Ok(())
}

fn handle_signal(signal: i32) {
    // The lock is held until the process ends, so that no other temporary file is created.
    let mut state = lock_state();
    if signal == SIGINT && state.is_deferred && !state.is_interrupted {
        state.is_interrupted = true;
        return;
    }
    for path in &state.temporary_paths {
        // A file that was already renamed or dropped no longer exists.
        let _ = fs::remove_file(path);
    }
    let _ = emulate_default_handler(signal);
}

/// Returns a function that blocks until the next signal arrives.
#[cfg(unix)]
fn create_signal_receiver() -> io::Result<impl FnMut() -> Option<i32>> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    Ok(move || signals.forever().next())
}

/// Polls a flag, because `signal_hook::iterator` is not available on Windows.
#[cfg(not(unix))]
fn create_signal_receiver() -> io::Result<impl FnMut() -> Option<i32>> {
    use std::sync::atomic::{AtomicUsize, Ordering};

    let pending_signal = std::sync::Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, pending_signal.clone(), signal as usize)?;
    }
    Ok(move || {
        loop {
            match pending_signal.swap(0, Ordering::SeqCst) {
                0 => thread::sleep(std::time::Duration::from_millis(20)),
                signal => return Some(signal as i32),
            }
        }
    })
}
