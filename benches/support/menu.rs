//! Choosing benchmarks by the words on the command line.

/// Runs each entry whose name holds every word.
pub fn run_chosen(entries: &[(&str, fn())]) {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, entry) in entries {
        if words.iter().all(|word| name.contains(word)) {
            println!("\n{name}");
            entry();
        }
    }
}
