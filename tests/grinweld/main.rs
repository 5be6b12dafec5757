//! Grinweld against its rules, an exact solver and a scalar twin.

mod fighters;
mod odds;
mod twin;

#[test]
fn the_twin_plays_the_reference_fight() {
    let duel = fighters::Duel::reference();
    assert!(duel.to_toml(1, 1).parse::<toml::Table>().is_ok());
    let totals = twin::Twin::new(&duel, 1).run(1_000_000);
    let win_rate = totals.wins.iter().sum::<u64>() as f64 / 1e6;
    assert!((win_rate - 0.726_780_3).abs() < 5.0 * 0.000_446, "{win_rate}");
}
