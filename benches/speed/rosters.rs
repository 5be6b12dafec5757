//! The time and memory that large rosters take to load, and an oversized workbook to be refused.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use fightlab::Scenario;
use rust_xlsxwriter::Workbook;
use zip::write::SimpleFileOptions;

use crate::command::memory_of;

const LAPS: usize = 3;

/// With this variable set, the benchmark only loads that scenario, since a peak of memory belongs to a process.
const SCENARIO: &str = "FIGHTLAB_BENCH_SCENARIO";

const HEADER: [&str; 8] = ["name", "health", "speed", "power", "dex", "ac", "wc", "spell_share"];

/// LibreOffice spends 135 bytes on a cell of an ods, so no more than these fit the limit of 64 MiB.
const NARROW: [usize; 4] = [0, 1, 3, 7];

pub fn load() {
    match std::env::var_os(SCENARIO) {
        Some(path) => load_once(Path::new(&path)),
        None => [10_000, 100_000].into_iter().for_each(load_rows),
    }
}

fn load_once(path: &Path) {
    let start = Instant::now();
    let loaded = Scenario::load(path);
    let seconds = start.elapsed().as_secs_f64();
    let peak = memory_of(std::process::id(), "VmHWM:");
    let memory = peak.map_or("memory unknown".into(), |it| format!("{} MiB", it as u64 / 1024));
    println!("loaded\t{}\t{seconds}\t{memory}", loaded.is_ok());
}

/// Gives the seconds and the peak of memory of one load, in a process of its own.
fn measure(scenario: &Path, loads: bool) -> (f64, String) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.args(["--bench", "rosters"]).env(SCENARIO, scenario).output().unwrap();
    let output = String::from_utf8(output.stdout).unwrap();
    let figures = output.lines().find_map(|line| line.strip_prefix(&format!("loaded\t{loads}\t")));
    let (seconds, memory) = figures.expect(&output).split_once('\t').unwrap();
    (seconds.parse().unwrap(), memory.into())
}

fn load_rows(count: u32) {
    println!("  {count} rows");
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let rows = Vec::from_iter([HEADER.map(String::from)].into_iter().chain((1..=count).map(row)));
    let csv = |columns: &[usize]| {
        let line =
            |row: &[String; 8]| Vec::from_iter(columns.iter().map(|&it| &*row[it])).join(",");
        Vec::from_iter(rows.iter().map(line)).join("\n")
    };
    fs::write(path("r.csv"), csv(&Vec::from_iter(0..HEADER.len()))).unwrap();
    fs::write(path("narrow.csv"), csv(&NARROW)).unwrap();
    fs::write(path("r.json"), json(&rows[1..])).unwrap();
    xlsx(&rows).save(path("r.xlsx")).unwrap();
    write_archive(&path("r.ods"), "content.xml", ods(&rows).as_bytes(), 1);
    write_archive(&path("large.xlsx"), "xl/workbook.xml", &vec![b' '; 1 << 20], 256);

    let time = |label: &str, monsters: &str, loads: bool| {
        let scenario = format!("rules = 'grinweld'\nheroes.knight.vit = 1200\n{monsters}");
        fs::write(path("s.toml"), scenario).unwrap();
        let mut laps = [(); LAPS].map(|()| measure(&path("s.toml"), loads));
        laps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (seconds, memory) = &laps[LAPS / 2];
        println!("    {label}: {seconds:.4} s, {memory}");
    };
    let roster = |file: &str| format!("rosters.monsters = '{file}'");
    time("CSV", &roster("r.csv"), true);
    time("xlsx", &roster("r.xlsx"), true);
    time("JSON", &roster("r.json"), true);
    time("ods", &roster("r.ods"), true);
    time("TOML tables", &tables(&rows[1..]), true);
    time("refusing a workbook of 256 MiB", &roster("large.xlsx"), false);
    if convert(folder.path(), "r.csv", "xlsx") && convert(folder.path(), "narrow.csv", "ods") {
        time("xlsx as LibreOffice saves it", &roster("saved/r.xlsx"), true);
        time("ods as it saves four of the columns", &roster("saved/narrow.ods"), true);
    } else {
        println!("    workbooks as LibreOffice saves them: not timed, for want of `soffice`");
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

fn json(rows: &[[String; 8]]) -> String {
    let object = |[name, values @ ..]: &[String; 8]| {
        let pairs =
            HEADER[1..].iter().zip(values).map(|(key, value)| format!(", \"{key}\": {value}"));
        format!("{{\"name\": \"{name}\"{}}}", String::from_iter(pairs))
    };
    format!("[{}]", Vec::from_iter(rows.iter().map(object)).join(",\n"))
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
