//! Choosing benchmarks by the words on the command line.

/// Runs each entry whose name holds every word, or with `--list` only names it.
pub fn run_chosen(entries: &[(&str, fn())]) {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let only_lists = std::env::args().any(|word| word == "--list");
    for (name, entry) in entries.iter().filter(|it| words.iter().all(|word| it.0.contains(word))) {
        if only_lists {
            println!("{name}");
        } else {
            println!("\n{name}");
            entry();
        }
    }
}
