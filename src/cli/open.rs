//! Showing a report in the user's browser.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::console;

const SYSTEM_OPENER: &str = if cfg!(target_os = "macos") {
    "open"
} else if cfg!(windows) {
    "explorer"
} else {
    "xdg-open"
};

/// An opener that fails does so at once, while a browser may run for days.
const LOOKS: u32 = 25;
const PAUSE: Duration = Duration::from_millis(20);

/// The report is written either way, so a failure is only a warning.
pub(super) fn open_in_browser(report: &Path) {
    let chosen = std::env::var_os("BROWSER").filter(|browser| !browser.is_empty());
    let opener = chosen.unwrap_or_else(|| SYSTEM_OPENER.into());
    if let Err(reason) = start(&opener, report) {
        console::warning(&format!(
            "cannot open {} with `{}`: {reason}\nOpen it yourself, or name a browser's program in BROWSER.",
            report.display(),
            opener.display(),
        ));
    }
}

fn start(opener: &OsString, report: &Path) -> std::io::Result<()> {
    let mut command = Command::new(opener);
    // An absolute path passes for neither a flag nor a web address.
    command.arg(std::path::absolute(report)?);
    // Ctrl-C ends `--watch`, and must spare the browser.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    for _ in 0..LOOKS {
        match child.try_wait()? {
            None => std::thread::sleep(PAUSE),
            // Explorer reports a failure whatever happened.
            Some(status) if status.success() || opener == "explorer" => break,
            Some(status) => return Err(std::io::Error::other(format!("it ended with {status}"))),
        }
    }
    Ok(())
}
