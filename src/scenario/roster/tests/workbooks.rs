use std::io::{Cursor, Write};

use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{HERO, assert_refused, assert_same, load, monsters};

const TABLES: &str = "
    heroes.a = { vit = 1250, doublehit = 7, gems.lifesteal = 0.07, tags.tier = 2 }
    heroes.'b & c' = { vit = 3, doublehit = 0.5, gems.lifesteal = 0.125, tags.tier = 2 }
    [[matchups]]
    foe = '*'";

const HEADER: [&str; 5] = ["Name", "Vit", "Doublehit", "gems.lifesteal", "tags.tier"];

fn heroes(workbook: Vec<u8>) -> Result<crate::Scenario, crate::ScenarioError> {
    load(&format!("{HERO}rosters.heroes = 'r'\n[[matchups]]\nfoe = '*'"), workbook)
}

fn shown_as(code: &str) -> Format {
    Format::new().set_num_format(code)
}

/// A workbook with a sheet of notes and then `TABLES`, after one more edit.
fn xlsx(edit: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut book = Workbook::new();
    book.add_worksheet().write(0, 0, "Read me").unwrap();
    let sheet = book.add_worksheet().set_name("Party").unwrap();
    sheet.merge_range(0, 1, 0, 5, "The party", &Format::new()).unwrap();
    sheet.write_row(2, 1, HEADER).unwrap().write_column(3, 1, ["a", "b & c"]).unwrap();
    sheet.write(3, 2, Formula::new("=A1*1.1").set_result("1250.0000000000002")).unwrap();
    sheet.write_with_format(3, 3, 0.07, &Format::new().set_num_format_index(9)).unwrap();
    sheet.write_with_format(3, 4, 0.07, &shown_as("0.0%")).unwrap();
    sheet.write(4, 2, "3").unwrap().write(4, 3, 0.5).unwrap();
    sheet.write_with_format(4, 4, 12.5, &shown_as("0.0\" %\"")).unwrap();
    sheet.merge_range(3, 5, 4, 5, "", &Format::new()).unwrap().write(3, 5, 2).unwrap();
    edit(sheet);
    book.save_to_buffer().unwrap()
}

fn archive(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// `TABLES`, with this cell for the first hero's health.
fn ods(health: &str) -> Vec<u8> {
    let cell = |attributes: &str, text: &str| {
        format!("<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>")
    };
    let text = |text| cell("office:value-type='string'", text);
    let number =
        |kind, value| cell(&format!("office:value-type='{kind}' office:value='{value}'"), "…");
    let rows = [
        HEADER.map(text).concat(),
        [
            &text("a"),
            health,
            &number("percentage", "0.07").repeat(2),
            &cell("table:number-rows-spanned='2' office:value-type='float' office:value='2'", "2"),
        ]
        .concat(),
        [
            "<table:table-cell office:value-type='string'><office:annotation><text:p>note</text:p>\
             </office:annotation><text:p>b<text:s/>&amp; <text:span>c</text:span></text:p></table:table-cell>",
            &number("float", "3"),
            &number("float", "0.5"),
            &number("float", "0.125"),
            "<table:covered-table-cell/>",
        ]
        .concat(),
    ];
    let blank = "<table:table-cell table:number-columns-repeated='16000'/>";
    let rows = rows.map(|row| format!("<table:table-row>{row}{blank}</table:table-row>")).concat();
    let content = format!(
        "<office:document-content><table:table table:name='Party'>\
         <table:table-row table:number-rows-repeated='2'>{blank}</table:table-row>{rows}\
         <table:table-row table:number-rows-repeated='1000000'>{blank}</table:table-row>\
         </table:table></office:document-content>"
    );
    archive(&[("content.xml", content.as_bytes())])
}

#[test]
fn a_workbook_reads_as_it_shows() {
    assert_same(heroes(xlsx(|_| {})), TABLES);
    let formula =
        "<table:table-cell table:formula='of:=1' office:value-type='float' office:value='1250'/>";
    assert_same(heroes(ods(formula)), TABLES);
}

#[test]
fn a_cell_without_a_value_is_refused() {
    let date = xlsx(|sheet| _ = sheet.write_with_format(3, 2, 45352, &shown_as("d-mmm")));
    assert_refused(heroes(date), &["sheet `Party`, row 4, column C (`Vit`)", "2024-03-01", "date"]);
    let failed = xlsx(|sheet| _ = sheet.write(3, 3, Formula::new("=1/0").set_result("#DIV/0!")));
    assert_refused(heroes(failed), &["row 4, column D", "formula failed"]);
    let unsaved = xlsx(|sheet| _ = sheet.write(3, 3, Formula::new("=1+1")));
    assert_refused(heroes(unsaved), &["row 4, column D", "no saved value"]);
    for (attributes, words) in [
        ("office:value-type='date' office:date-value='2024-03-01'", "date"),
        ("table:formula='of:=1+1'", "no saved value"),
    ] {
        let workbook = ods(&format!("<table:table-cell {attributes}/>"));
        assert_refused(heroes(workbook), &["sheet `Party`, row 4, column B", words]);
    }
}

#[test]
fn of_several_rosters_in_a_workbook_one_must_be_named() {
    let mut book = Workbook::new();
    for (name, is_hidden) in [("Swamp", false), ("Cave", false), ("Old", true)] {
        let sheet = book.add_worksheet().set_name(name).unwrap().set_hidden(is_hidden);
        sheet.write_row_matrix(0, 0, [["name", "health", "power"], [name, "1", "1"]]).unwrap();
    }
    let book = book.save_to_buffer().unwrap();
    assert_refused(monsters("", &book), &["`Swamp` or `Cave`?", "sheet = \"Swamp\""]);
    assert_refused(monsters("sheet = 'Cove'", &book), &["did you mean `Cave`"]);
    assert_same(monsters("sheet = 'old'", &book), "monsters.Old = { health = 1, power = 1 }");
}

#[test]
fn a_workbook_that_is_too_large_or_damaged_is_refused() {
    let large = archive(&[("content.xml", &vec![b' '; (64 << 20) + 1])]);
    assert_refused(monsters("", &large), &["limit of 64 MiB"]);
    // The same archive, but its index gives the part a size of 1.
    let mut understated = large.clone();
    let index = large.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    understated[index + 24..index + 28].copy_from_slice(&1_u32.to_le_bytes());
    let message = monsters("", understated).unwrap_err().to_string();
    assert!(message.contains("limit of 64 MiB") || message.contains("damaged"), "{message}");

    assert_refused(monsters("", &xlsx(|_| {})[..900]), &["damaged"]);
    assert_refused(monsters("", archive(&[("word/document.xml", b"")])), &["no xlsx or ods"]);
    assert_refused(monsters("", b"\xd0\xcf\x11\xe0"), &["damaged"]);
}
