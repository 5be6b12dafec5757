//! How long a large roster takes to load, and an oversized workbook to be refused.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use fightlab::Scenario;
use rust_xlsxwriter::Workbook;
use zip::write::SimpleFileOptions;

const ROWS: u32 = 100_000;
const LAPS: usize = 5;
const HEADER: [&str; 8] = ["name", "health", "speed", "power", "dex", "ac", "wc", "spell_share"];

/// LibreOffice spends 135 bytes on a cell of an ods, so no more than these fit the limit of 64 MiB.
const NARROW: [usize; 4] = [0, 1, 3, 7];

pub fn load() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let rows = Vec::from_iter([HEADER.map(String::from)].into_iter().chain((1..=ROWS).map(row)));
    let csv = |columns: &[usize]| {
        let line =
            |row: &[String; 8]| Vec::from_iter(columns.iter().map(|&it| &*row[it])).join(",");
        Vec::from_iter(rows.iter().map(line)).join("\n")
    };
    fs::write(path("r.csv"), csv(&Vec::from_iter(0..HEADER.len()))).unwrap();
    fs::write(path("narrow.csv"), csv(&NARROW)).unwrap();
    xlsx(&rows).save(path("r.xlsx")).unwrap();
    write_archive(&path("r.ods"), "content.xml", ods(&rows).as_bytes(), 1);
    write_archive(&path("large.xlsx"), "xl/workbook.xml", &vec![b' '; 1 << 20], 256);

    let time = |label: &str, monsters: &str, loads: bool| {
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
    };
    let roster = |file: &str| format!("rosters.monsters = '{file}'");
    time("100,000 rows of CSV", &roster("r.csv"), true);
    time("the same in xlsx", &roster("r.xlsx"), true);
    time("the same in ods", &roster("r.ods"), true);
    time("the same as TOML tables", &tables(&rows[1..]), true);
    time("refusing a workbook of 256 MiB", &roster("large.xlsx"), false);
    if convert(folder.path(), "r.csv", "xlsx") && convert(folder.path(), "narrow.csv", "ods") {
        time("xlsx as LibreOffice saves it", &roster("saved/r.xlsx"), true);
        time("ods as it saves four of the columns", &roster("saved/narrow.ods"), true);
    } else {
        println!("  workbooks as LibreOffice saves them: not timed, for want of `soffice`");
    }
}

fn row(row: u32) -> [String; 8] {
    let whole = [500 + row, 600 + row, 300 + row % 97, 80 + row % 41, row % 23, row % 29];
    std::array::from_fn(|column| match column {
        0 => format!("monster {row}"),
        7 => (f64::from(row % 5) / 4.0).to_string(),
        _ => whole[column - 1].to_string(),
    })
}

fn tables(rows: &[[String; 8]]) -> String {
    let mut text = String::new();
    for [name, values @ ..] in rows {
        _ = writeln!(text, "[monsters.'{name}']");
        HEADER[1..]
            .iter()
            .zip(values)
            .for_each(|(key, value)| _ = writeln!(text, "{key} = {value}"));
    }
    text
}

fn xlsx(rows: &[[String; 8]]) -> Workbook {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(cells) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number),
                Err(_) => sheet.write(row, column, cell),
            }
            .unwrap();
        }
    }
    book
}

/// With no more in a cell than the format needs, which leaves room for all the columns.
fn ods(rows: &[[String; 8]]) -> String {
    let mut text = String::from("<office:document-content><table:table table:name='Monsters'>");
    for cells in rows {
        text += "<table:table-row>";
        for cell in cells {
            let (kind, key) = if cell.parse::<f64>().is_ok() {
                ("float", "value")
            } else {
                ("string", "string-value")
            };
            _ = write!(
                text,
                "<table:table-cell office:value-type='{kind}' office:{key}='{cell}'/>"
            );
        }
        text += "</table:table-row>";
    }
    text + "</table:table></office:document-content>"
}

fn write_archive(path: &Path, part: &str, content: &[u8], repeats: usize) {
    let mut archive = zip::ZipWriter::new(File::create(path).unwrap());
    archive.start_file(part, SimpleFileOptions::default()).unwrap();
    (0..repeats).for_each(|_| archive.write_all(content).unwrap());
    archive.finish().unwrap();
}

/// Has LibreOffice save a CSV file as a workbook, in `saved/`.
fn convert(folder: &Path, file: &str, format: &str) -> bool {
    let mut command = Command::new("soffice");
    command.args(["--headless", "--convert-to", format, "--outdir", "saved", file]);
    // A home of its own keeps it apart from a LibreOffice that is open, and from its settings.
    command.current_dir(folder).env("HOME", folder).env_remove("XDG_CONFIG_HOME");
    command.output().is_ok_and(|output| output.status.success())
}
