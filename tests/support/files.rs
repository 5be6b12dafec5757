//! Finding the files of a folder.

use std::fs;
use std::path::{Path, PathBuf};

/// Lists the files that have one of these extensions, at any depth and in order.
pub fn files_under(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(files_under(&path, extensions));
        } else if extensions.iter().any(|extension| path.extension() == Some(extension.as_ref())) {
            files.push(path);
        }
    }
    files.sort();
    files
}
