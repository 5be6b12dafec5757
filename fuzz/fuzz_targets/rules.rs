//! Feeds arbitrary text to the rules language. `fuzz_rules` says what must hold for it.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fightlab::fuzz_rules(&String::from_utf8_lossy(bytes)));
