//! What a real spreadsheet makes of the files, and fightlab of a real spreadsheet's.
//!
//! These need LibreOffice Calc: `cargo test --test cli libreoffice -- --ignored`.

use quick_xml::events::Event;

use crate::harness::{Project, finish};
use crate::spreadsheets::{AWKWARD, TABLES};

/// The separator, the quote, UTF-8, the first line and the language: English, then German.
const ENGLISH: &str = "--infilter=CSV:44,34,76,1,,1033,false,true";
const GERMAN: &str = "--infilter=CSV:59,34,76,1,,1031,false,true";

fn convert(project: &Project, arguments: &str) {
    let mut command = project.program("soffice");
    let profile = format!("-env:UserInstallation=file://{}", project.path("profile").display());
    let finished =
        finish(command.args([&profile, "--headless"]).args(arguments.split_whitespace()));
    assert_eq!(finished.code, Some(0), "{}", finished.stderr);
}

/// The type and the value of each filled cell in the first sheet of a flat ods file.
fn cells(document: &str) -> Vec<(String, String)> {
    assert!(!document.contains("table:formula"), "a text became a formula");
    let (mut reader, mut cells) = (quick_xml::Reader::from_str(document), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(cell) if cell.name().as_ref() == "table:table-cell" => {
                let get = |name| Some(cell.try_get_attribute(name).unwrap()?.value.into_owned());
                let inside = &document[reader.buffer_position() as usize..];
                let shown =
                    inside.split("<text:p>").nth(1).unwrap().split("</text:p>").next().unwrap();
                let shown = quick_xml::escape::unescape(shown).unwrap().into_owned();
                let typed =
                    (get("office:value-type").unwrap(), get("office:value").unwrap_or(shown));
                let repeats =
                    get("table:number-columns-repeated").map_or(1, |it| it.parse().unwrap());
                cells.extend(std::iter::repeat_n(typed, repeats));
            }
            Event::End(table) if table.name().as_ref() == "table:table" => return cells,
            Event::Eof => panic!("the document has no sheet"),
            _ => {}
        }
    }
}

/// Holds a document against the plain CSV file of the same table.
#[track_caller]
fn assert_shows(cells: &[(String, String)], plain: &str, is_guarded: bool) {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(plain.as_bytes());
    let records: Vec<_> = reader.into_records().map(Result::unwrap).collect();
    let expected: Vec<&str> = records.iter().flatten().filter(|it| !it.is_empty()).collect();
    assert_eq!(cells.len(), expected.len());
    for ((kind, value), expected) in cells.iter().zip(expected) {
        if let Ok(number) = expected.parse::<f64>() {
            assert!(kind == "float" || kind == "percentage", "{expected} is a {kind}");
            assert!(
                (value.parse::<f64>().unwrap() - number).abs() < 1e-6,
                "{value} for {expected}"
            );
        } else {
            let text = if is_guarded { expected } else { expected.trim_start_matches('\'') };
            assert_eq!((kind.as_str(), value.as_str()), ("string", text));
        }
    }
    for name in ["Fée", "=1+1", "<b>"] {
        assert!(cells.iter().any(|(_, value)| value.ends_with(name)), "{name}");
    }
}

#[test]
#[ignore = "needs LibreOffice"]
fn it_opens_each_dialect_and_the_workbook_with_numbers_as_numbers_and_names_as_text() {
    let project = Project::with(AWKWARD);
    let tables = || TABLES.iter().chain(&["fights"]);
    for (dialect, filter) in [("plain", ENGLISH), ("excel", ENGLISH), ("excel-eu", GERMAN)] {
        project.ok(&format!("run --per-fight --xlsx --csv-dialect {dialect} --out {dialect}"));
        let files: String = tables().map(|table| format!(" {dialect}/{table}.csv")).collect();
        convert(&project, &format!("{filter} --convert-to fods --outdir {dialect} {files}"));
        for table in tables() {
            let shown = cells(&project.read(&format!("{dialect}/{table}.fods")));
            assert_shows(&shown, &project.read(&format!("plain/{table}.csv")), true);
        }
    }
    convert(&project, "--convert-to fods plain/results.xlsx");
    let shown = cells(&project.read("results.fods"));
    assert_shows(&shown, &project.read("plain/summary.csv"), false);
    assert!(shown.iter().any(|(kind, _)| kind == "percentage"));

    // Once somebody has saved the workbook, it may hold their work.
    convert(&project, "--convert-to xlsx --outdir theirs plain/results.xlsx");
    project.refuses("run --xlsx --out theirs", "not a file that fightlab wrote");
}

#[test]
#[ignore = "needs LibreOffice"]
fn a_roster_that_it_saved_gives_the_results_of_the_clean_one() {
    let project = Project::empty();
    let header = "name,vit,str,doublehit,gems.lifesteal,slots";
    project.write(
        "clean.csv",
        &format!("{header}\nFée,1250,110,35,0.07,weapon; heal\n<b> & c,300,,5,0,"),
    );
    project.write(
        "typed.csv",
        &format!("Party\n\n{header}\nFée,\"1,250\",=100*1.1,35%,7%,weapon; heal\n<b> & c,=B4-950,=\"\",5,0%,"),
    );
    let summary = |file: &str| {
        let foe = "monsters.ogre = { health = 900, power = 200, dex = 10 }";
        project.write(
            "fightlab.toml",
            &format!("rules = 'grinweld'\n{foe}\nrosters.heroes = '{file}'"),
        );
        project.ok("run --fights 500 --format csv").stdout
    };
    for format in ["xlsx", "ods"] {
        convert(&project, &format!("{ENGLISH} --convert-to {format} typed.csv"));
        assert_eq!(summary(&format!("typed.{format}")), summary("clean.csv"));
    }
}
