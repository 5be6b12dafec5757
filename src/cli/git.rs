//! Reading a file as it was at a git revision, with the user's own git.

use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Output};

use crate::commands::CommandError;
use crate::report::text::{printable, printable_path};

/// Gives `None` if the revision has no such file.
pub(super) fn file_at(revision: &str, path: &Path) -> Result<Option<Vec<u8>>, CommandError> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let (name, shown) = (path.file_name().unwrap_or_default(), printable(revision));
    let succeeded = |output: Output| {
        if output.status.success() {
            return Ok(output.stdout);
        }
        Err(CommandError::Message(format!(
            "git cannot read {} at `{shown}`\n{}\n--since needs the scenario to be in a git repository that has this revision.",
            printable_path(path),
            String::from_utf8_lossy(&output.stderr).trim()
        )))
    };

    let peeled = format!("{revision}^{{commit}}");
    let found =
        git(folder, &["rev-parse", "--verify", "--quiet", "--end-of-options"], peeled.as_ref())?;
    // A range, or a revision to leave out, is no one revision.
    if found.status.code() == Some(1) || found.stdout.starts_with(b"^") {
        return Err(CommandError::Message(format!(
            "git knows no revision `{shown}`\nGive --since a branch, a tag or a commit. CI often clones only the last commit: fetch the other too, as `fetch-depth: 0` does on GitHub."
        )));
    }
    let commit = String::from_utf8_lossy(&succeeded(found)?).trim().to_owned();
    if succeeded(git(folder, &["ls-tree", &commit, "--"], name)?)?.is_empty() {
        return Ok(None);
    }
    let mut object = OsString::from(format!("{commit}:./"));
    object.push(name);
    succeeded(git(folder, &["cat-file", "blob"], &object)?).map(Some)
}

fn git(folder: &Path, arguments: &[&str], last: &OsStr) -> Result<Output, CommandError> {
    let mut git = Command::new("git");
    git.arg("-C").arg(folder).arg("--literal-pathspecs").args(arguments).arg(last);
    // A hook may have these set, and git would then take the folder for the top of the repository.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").output().map_err(|error| {
        let reason = match error.kind() {
            ErrorKind::NotFound => "is not on the PATH".into(),
            _ => format!("cannot be started: {error}"),
        };
        CommandError::Message(format!(
            "--since needs git, which {reason}\nInstall git, or leave out --since."
        ))
    })
}
