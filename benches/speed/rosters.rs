//! How long a large roster takes to load, and an oversized workbook to be refused.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::Instant;

use fightlab::Scenario;
use rust_xlsxwriter::Workbook;
use zip::write::SimpleFileOptions;

const ROWS: u32 = 100_000;
const LAPS: usize = 5;
const HEADER: [&str; 8] = ["name", "health", "speed", "power", "dex", "ac", "wc", "spell_share"];

pub fn load() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let (mut csv, mut tables, mut book) = (HEADER.join(","), String::new(), Workbook::new());
    let sheet = book.add_worksheet().write_row(0, 0, HEADER).unwrap();
    for row in 1..=ROWS {
        let whole = [500 + row, 600 + row, 300 + row % 97, 80 + row % 41, row % 23, row % 29];
        let values = whole.map(f64::from).into_iter().chain([f64::from(row % 5) / 4.0]);
        csv += &format!("\nmonster {row}");
        tables += &format!("[monsters.'monster {row}']\n");
        for (field, value) in HEADER[1..].iter().zip(values.clone()) {
            csv += &format!(",{value}");
            tables += &format!("{field} = {value}\n");
        }
        sheet.write(row, 0, format!("monster {row}")).unwrap().write_row(row, 1, values).unwrap();
    }
    fs::write(path("r.csv"), csv).unwrap();
    book.save(path("r.xlsx")).unwrap();
    write_oversized(&path("large.xlsx"));

    for (label, monsters, loads) in [
        ("100,000 rows of CSV", "rosters.monsters = 'r.csv'", true),
        ("the same in xlsx", "rosters.monsters = 'r.xlsx'", true),
        ("the same as TOML tables", &tables, true),
        ("refusing a workbook of 256 MiB", "rosters.monsters = 'large.xlsx'", false),
    ] {
        let scenario = format!("rules = 'grinweld'\nheroes.knight.vit = 1200\n{monsters}");
        fs::write(path("s.toml"), scenario).unwrap();
        let mut seconds = [(); LAPS].map(|()| {
            let start = Instant::now();
            let loaded = Scenario::load(path("s.toml"));
            assert_eq!(loaded.is_ok(), loads, "{loaded:?}");
            start.elapsed().as_secs_f64()
        });
        seconds.sort_by(f64::total_cmp);
        println!("  {label}: {:.4} s", seconds[LAPS / 2]);
    }
}

fn write_oversized(path: &Path) {
    let mut archive = zip::ZipWriter::new(File::create(path).unwrap());
    let quickly = SimpleFileOptions::default().compression_level(Some(1));
    archive.start_file("xl/workbook.xml", quickly).unwrap();
    let mebibyte = vec![b' '; 1 << 20];
    (0..256).for_each(|_| archive.write_all(&mebibyte).unwrap());
    archive.finish().unwrap();
}
