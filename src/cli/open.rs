//! Showing a report in the user's browser.

use std::path::Path;

use super::console;

/// The report is written either way, so a failure is only a warning.
pub(super) fn open_in_browser(report: &Path) {
    let browser = std::env::var("BROWSER").ok().filter(|browser| !browser.is_empty());
    // An absolute path passes for neither a flag nor a web address, and a detached browser outlives Ctrl-C.
    let opened = std::path::absolute(report).and_then(|path| match browser {
        Some(browser) => open::with_detached(path, browser),
        None => open::that_detached(path),
    });
    if let Err(reason) = opened {
        console::warning(&format!(
            "cannot open {}: {reason}\nOpen it yourself, or name a browser's program in BROWSER.",
            report.display(),
        ));
    }
}
