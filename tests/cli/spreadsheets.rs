//! Results for spreadsheets: the CSV dialects, the workbook and fights.csv.

use std::fs;
use std::io::{self, Cursor};

use calamine::{Data, Reader, Xlsx};

use crate::harness::{Project, ROSTER, Row, number, rows, total};

pub const TABLES: [&str; 5] =
    ["summary", "ttk", "damage_per_hit", "damage_per_fight", "health_left"];

/// Names that a spreadsheet might take for something else, a negative number and a fraction.
pub const AWKWARD: &str = r#"
rules = "grinweld"
fights = 300
heroes."Fée" = { vit = 300, str = 60, tags = { note = "a;b, \"c\" 1.5" } }
monsters."=1+1" = { health = 150, power = 70, dex = 10, tags.tier = -1.5 }
monsters."<b>" = { health = 90, power = 200, dex = 10, tags.tier = 2 }
"#;

fn part(workbook: &[u8], name: &str) -> String {
    let mut archive = zip::ZipArchive::new(Cursor::new(workbook)).unwrap();
    io::read_to_string(archive.by_name(name).unwrap()).unwrap()
}

#[test]
fn each_dialect_holds_the_same_values() {
    let project = Project::with(AWKWARD);
    project.ok("run --per-fight --out plain");
    project.ok("run --per-fight --out excel --csv-dialect excel");
    let echo = project.ok("run --per-fight --out eu --csv-dialect excel-eu --format csv").stdout;
    assert_eq!(echo, project.read("eu/summary.csv"));
    for table in TABLES.iter().chain(&["fights"]) {
        let [plain, excel, eu] =
            ["plain", "excel", "eu"].map(|it| project.read(&format!("{it}/{table}.csv")));
        assert_eq!(excel, format!("\u{feff}{}", plain.replace('\n', "\r\n")));
        assert!(eu.starts_with("\u{feff}hero;foe;") && eu.ends_with("\r\n"));
        let mut expected = rows(&plain);
        for cell in
            expected.iter_mut().flat_map(Row::values_mut).filter(|it| it.parse::<f64>().is_ok())
        {
            *cell = cell.replace('.', ",");
        }
        let mut reader = csv::ReaderBuilder::new().delimiter(b';').from_reader(eu.as_bytes());
        assert_eq!(reader.deserialize().collect::<Result<Vec<Row>, _>>().unwrap(), expected);
    }
}

#[test]
fn the_workbook_holds_the_files_values_in_typed_cells() {
    let project = Project::with(AWKWARD);
    project.ok("run --xlsx --out out");
    let bytes = fs::read(project.path("out/results.xlsx")).unwrap();
    let mut book = Xlsx::new(Cursor::new(&bytes)).unwrap();
    for table in TABLES {
        let (sheet, file) =
            (book.worksheet_range(table).unwrap(), project.rows(&format!("out/{table}.csv")));
        let header = sheet.headers().unwrap();
        assert_eq!((sheet.height() - 1, sheet.width()), (file.len(), file[0].len()));
        for (cells, row) in sheet.rows().skip(1).zip(&file) {
            for (cell, text) in cells.iter().zip(header.iter().map(|column| &row[column])) {
                match (cell, text.parse::<f64>()) {
                    (Data::Float(cell), Ok(number)) => assert!((cell - number).abs() < 1e-6),
                    (Data::String(cell), Err(_)) => assert_eq!(cell, text.trim_start_matches('\'')),
                    _ => assert_eq!((cell, text.as_str()), (&Data::Empty, "")),
                }
            }
        }
    }
    let summary = project.rows("out/summary.csv");
    let rate = |row: usize| Data::Float(number(&summary[row], "wins") / 300.0);
    let text = |text: &str| Data::String(text.into());
    assert_eq!(
        Vec::from_iter(book.worksheet_range("win rates").unwrap().rows()),
        [["hero", "=1+1", "<b>"].map(text), [text("Fée"), rate(0), rate(1)]]
    );
    let sheet = part(&bytes, "xl/worksheets/sheet2.xml");
    for feature in ["state=\"frozen\"", "<autoFilter", "<colorScale>"] {
        assert!(sheet.contains(feature), "{feature}");
    }
    assert!(part(&bytes, "docProps/core.xml").contains(">1980-01-01T00:00:00Z</dcterms:modified>"));
}

#[test]
fn each_point_of_a_sweep_has_its_own_rows() {
    let project = Project::with(AWKWARD);
    project.ok("run --xlsx --per-fight --sweep heroes.*.str=50,70 --out out");
    let mut book: Xlsx<_> = calamine::open_workbook(project.path("out/results.xlsx")).unwrap();
    assert_eq!(book.sheet_names(), ["summary", "win rates"]);
    let rates = book.worksheet_range("win rates").unwrap();
    assert_eq!((rates.get_size(), &rates[(2, 1)]), ((3, 4), &Data::Float(70.0)));
    let fights = project.rows("out/fights.csv");
    assert_eq!((fights.len(), number(&fights[600], "heroes.*.str")), (1200, 70.0));
}

#[test]
fn fights_come_in_order_and_add_up_to_the_summary() {
    let project = Project::with(ROSTER);
    project.ok("run --per-fight --xlsx --fights 70000 --hero knight --threads 1 --out one");
    project.ok("run --per-fight --xlsx --fights 70000 --hero knight --threads 3 --out three");
    for file in ["fights.csv", "results.xlsx"] {
        let [one, three] =
            ["one", "three"].map(|it| fs::read(project.path(it).join(file)).unwrap());
        assert!(one == three, "{file} depends on the threads");
    }
    project.ok("run --per-fight --fights 40000 --precision 0.02 --out out");
    let mut fights = project.rows("out/fights.csv").into_iter();
    for summary in project.rows("out/summary.csv") {
        let own = Vec::from_iter(fights.by_ref().take(number(&summary, "fights") as usize));
        for (index, fight) in own.iter().enumerate() {
            assert_eq!((&fight["hero"], &fight["foe"]), (&summary["hero"], &summary["foe"]));
            assert_eq!(number(fight, "fight"), index as f64);
            assert_eq!(fight["outcome"] == "loss", fight["health_left"] == "0");
        }
        let wins = own.iter().filter(|fight| fight["outcome"] == "win").count();
        assert_eq!(wins as f64, number(&summary, "wins"));
        for side in ["hero", "foe"] {
            let per_round = total(&own, &format!("{side}_damage")) / total(&own, "rounds");
            assert!(
                (per_round - number(&summary, &format!("{side}_damage_per_round"))).abs() < 1e-5
            );
        }
    }
    assert_eq!(fights.next(), None);
}

#[test]
fn the_warning_comes_with_the_first_row_that_a_spreadsheet_would_drop() {
    let project = Project::with(
        "rules = 'grinweld'\nmax_rounds = 1\nheroes.a.vit = 9\nmonsters.b = { health = 9, power = 1 }",
    );
    for (fights, warns) in [(1_048_575, false), (1_048_576, true)] {
        let stderr = project.ok(&format!("run --per-fight --quiet --fights {fights}")).stderr;
        assert_eq!(stderr.contains("1,048,576 rows"), warns, "{stderr}");
    }
}

#[test]
fn only_fightlabs_own_files_are_replaced_or_removed() {
    let project = Project::with(ROSTER);
    project.ok("run --no-distributions --out fresh");
    for dialect in ["excel-eu", "excel", "plain"] {
        project.ok(&format!("run --xlsx --per-fight --csv-dialect {dialect} --out out"));
        project.ok(&format!("run --xlsx --per-fight --csv-dialect {dialect} --out out"));
        project.ok("run --no-distributions --out out");
        assert_eq!(project.names_in("out"), project.names_in("fresh"));
    }
    let mut theirs = rust_xlsxwriter::Workbook::new();
    theirs.save(project.path("out/results.xlsx")).unwrap();
    project.write("out/fights.csv", "hero,foe,winner\n");
    let before = fs::read(project.path("out/results.xlsx")).unwrap();
    project.refuses("run --xlsx --out out", "results.xlsx is not a file that fightlab wrote");
    project.refuses("run --per-fight --out out", "fights.csv is not a file that fightlab wrote");
    project.ok("run --out out");
    assert_eq!(fs::read(project.path("out/results.xlsx")).unwrap(), before);
    assert_eq!(project.read("out/fights.csv"), "hero,foe,winner\n");
}
