//! Makes every way in which a hook can go wrong block the call.
//!
//! Exit status 2 with text on standard error is the one failure that blocks the call in every host.
//! Most let it run when the hook panics, hangs or dies by a signal.

use std::fmt::Display;
use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{panic, process, thread};

use signal_hook::consts::{SIGABRT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
use signal_hook::{flag, low_level};

use crate::output;

/// Time for a whole hook call. Hosts let a call run when its hook times out, so the hook gives up first.
pub(crate) const HOOK_TIME: Duration = Duration::from_secs(5);

/// Once the host has its answer, nothing that goes wrong may change it.
static ANSWERED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes a write past the limit on file size fail, instead of ending the process.
pub(crate) fn survive_size_limit() -> io::Result<()> {
    flag::register(SIGXFSZ, Arc::default()).map(drop)
}

pub(crate) fn start() -> io::Result<()> {
    panic::set_hook(Box::new(|panic| block(panic)));
    survive_size_limit()?;
    // The runtime aborts when memory or stack runs out, and has said why by then.
    flag::register_conditional_shutdown(SIGABRT, 0, Arc::clone(&ANSWERED))?;
    flag::register_conditional_shutdown(SIGABRT, 2, Arc::new(AtomicBool::new(true)))?;
    let (mut signals, sender) = UnixStream::pair()?;
    for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU] {
        low_level::pipe::register(signal, sender.try_clone()?)?;
    }
    signals.set_read_timeout(Some(HOOK_TIME))?;
    let watch = move || match signals.read_exact(&mut [0]) {
        Ok(()) => block("a signal stopped it"),
        Err(_) => block(format_args!("no answer within the limit of {} s", HOOK_TIME.as_secs())),
    };
    thread::Builder::new().stack_size(64 << 10).spawn(watch).map(drop)
}

pub(crate) fn answered() {
    ANSWERED.store(true, Ordering::SeqCst);
}

pub(crate) fn block(cause: impl Display) -> ! {
    if ANSWERED.load(Ordering::SeqCst) {
        process::exit(0);
    }
    output::tell("shellscope blocks this call", cause);
    process::exit(2)
}

#[cfg(test)]
mod tests {
    use std::env;
    use std::process::{self, Command};

    const FAULT: &str = "SHELLSCOPE_TEST_FAULT";

    /// The handlers end the process, so the test runs itself again to meet each fault.
    #[test]
    fn a_panic_or_an_abort_blocks_until_the_host_has_its_answer() {
        if let Ok(fault) = env::var(FAULT) {
            super::start().unwrap();
            if fault.starts_with("late") {
                super::answered();
            }
            assert!(!fault.ends_with("panic"), "on purpose");
            process::abort();
        }
        for (fault, status) in [("panic", 2), ("abort", 2), ("late panic", 0), ("late abort", 0)] {
            let mut test = Command::new(env::current_exe().unwrap());
            let output = test.arg("a_panic_or_an_abort_blocks").env(FAULT, fault).output().unwrap();
            let message = String::from_utf8(output.stderr).unwrap();
            assert_eq!(output.status.code(), Some(status), "{fault}: {message}");
            let is_told = message.contains("blocks this call") && message.contains("on purpose");
            assert_eq!(is_told, fault == "panic", "{message}");
        }
    }
}
