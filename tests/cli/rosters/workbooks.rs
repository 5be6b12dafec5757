//! Workbooks as different programs write them.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Format, Workbook};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{BOTH, assert_has, project};

/// It has prefixes, cells without addresses, texts in several fonts and inline, and escapes.
const UNUSUAL: &str = "<?xml version='1.0'?>\r\n<!-- <row> --><x:worksheet><x:sheetData>
    <x:row><x:c t='s'><x:v>0</x:v></x:c><x:c/><x:c><x:v>health</x:v></x:c><x:c t='str'><x:v>attack</x:v></x:c></x:row>
    <x:row r=\"3\"/>
    <x:row><x:c r='a4' t='inlineStr'><x:is><x:t>&lt;&#233;_x0021_</x:t></x:is></x:c><x:c/>
    <x:c><x:v> 1.50E1 </x:v></x:c><x:c t='str'><x:f>A1</x:f><x:v/></x:c></x:row>
    </x:sheetData></x:worksheet>";

fn xlsx(sheet: &str) -> Vec<u8> {
    let link = |kind: &str, target: &str| {
        format!(
            "<Relationships><Relationship Id='7' Type='a/relationships/{kind}' Target='{target}'/></Relationships>"
        )
    };
    let strings =
        "<sst><si><r><t>na</t></r><r><rPr><b/></rPr><t>me</t></r><rPh><t>c</t></rPh></si></sst>";
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("_rels/.rels", &*link("officeDocument", "xl/workbook.xml")),
        (
            "xl/workbook.xml",
            "<x:workbook><x:sheets><x:sheet name='A' r:id='7'/></x:sheets></x:workbook>",
        ),
        ("xl/_rels/workbook.xml.rels", &*link("worksheet", "/xl/Worksheets/A.xml")),
        ("xl\\sharedstrings.xml", strings),
        ("xl/worksheets/a.xml", sheet),
    ] {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn excels_binary_formats_load() {
    project("m.xls", include_bytes!("../../rosters/old.xls"), "").loads_in_silence(&BOTH);
    project("m.xlsb", include_bytes!("../../rosters/binary.xlsb"), "").loads_in_silence(&BOTH);
}

#[test]
fn any_spelling_of_the_xml_is_read() {
    for sheet in [UNUSUAL.into(), format!("\u{feff}{UNUSUAL}")] {
        project("m.xlsx", xlsx(&sheet), "").loads_in_silence(&[("<é!", 15.0, 1.0)]);
    }
}

#[test]
fn a_sheet_that_is_cut_short_is_refused() {
    for end in (0..UNUSUAL.find("</x:sheetData>").unwrap()).step_by(37) {
        project("m.xlsx", xlsx(&UNUSUAL[..end]), "").refuses("run", "damaged");
    }
}

#[test]
fn a_cells_format_tells_a_date_from_a_number() {
    let shown_as = |code: &str| {
        let mut book = Workbook::new();
        let sheet = book.add_worksheet();
        sheet.write_row(0, 0, ["name", "health"]).unwrap().write(1, 0, "Ogre").unwrap();
        sheet.write_with_format(1, 1, 45_351, &Format::new().set_num_format(code)).unwrap();
        project("m.xlsx", book.save_to_buffer().unwrap(), "")
    };
    for code in ["#,##0_);[Red](#,##0)", "0.0E+00", "0 \"days\"", "0\\m", "[$€-407] 0", "0_%", "@"]
    {
        shown_as(code).loads_in_silence(&[("Ogre", 45_351.0, 1.0)]);
    }
    for code in ["d-mmm", "[$-409]mmmm d, yy;@", "h:mm AM/PM", "aaa", "[$-411]ge"] {
        assert_has(&shown_as(code).refusal(), &["2024-02-29", "holds a date"]);
    }
}
