//! Showing a page in the user's browser.

use std::ffi::OsStr;
use std::fmt::Display;
use std::io;

use super::console;

/// Opens an absolute path or a web address. The page is there either way, so a failure is only a warning, which
/// calls it `name`.
pub(super) fn open_in_browser(page: io::Result<impl AsRef<OsStr>>, name: impl Display) {
    let browser = std::env::var("BROWSER").ok().filter(|browser| !browser.is_empty());
    // A detached browser outlives Ctrl-C.
    let opened = page.and_then(|page| match browser {
        Some(browser) => open::with_detached(page, browser),
        None => open::that_detached(page),
    });
    if let Err(reason) = opened {
        console::warning(&format!(
            "cannot open {name}: {reason}\nOpen it yourself, or name a browser's program in BROWSER."
        ));
    }
}
