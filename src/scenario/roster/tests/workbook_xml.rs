//! The XML inside workbooks, as different programs write it.

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Reader, Xlsx};
use rust_xlsxwriter::{Format, Workbook};

use super::workbooks::archive;
use crate::scenario::roster::workbook;
use crate::scenario::source::sheet::Content;

type Cells = Vec<(u32, u32, Content, String)>;

fn cells(book: &[u8]) -> Result<Cells, String> {
    let tabs = workbook::read(Path::new(""), book, None)?;
    let mut all = Vec::new();
    for sheet in tabs.iter().filter_map(|tab| tab.sheet.as_ref()) {
        let cells = sheet.rows().flatten();
        all.extend(cells.map(|it| (it.row, it.column, it.content, sheet.text_of(it).into())));
    }
    Ok(all)
}

fn xlsx(sheet: &[u8]) -> Vec<u8> {
    let index = "<?xml version='1.0'?><x:workbook><x:sheet name='A' rel:id='7'/></x:workbook>";
    let links = "<all><Relationship Id='7' Type='a/worksheet' Target='/xl/Sheets/A.xml'/></all>";
    let strings = "<sst><si/><si><r><t>a </t></r><r><rPr><b/></rPr><t>b</t></r><rPh><t>c</t></rPh></si></sst>";
    archive(&[
        ("xl/workbook.xml", index.as_bytes()),
        ("xl/_rels/workbook.xml.rels", links.as_bytes()),
        ("xl\\sharedstrings.xml", strings.as_bytes()),
        ("xl/sheets/a.xml", sheet),
    ])
}

const UNUSUAL: &str = "<?xml version='1.0'?>\r\n<!-- <row> --><x:worksheet a='>'>
    <x:row><x:c t = 's'><x:v>1</x:v></x:c\n><x:c/><x:c><x:v> 1.50E1 </x:v></x:c><x:c><x:v>é</x:v></x:c></x:row>
    <x:row r=\"3\"/>
    <x:row><x:c\tr='ab4' t='inlineStr'><x:is><x:t>&lt;&#233;&#xE9;<![CDATA[<&>]]>_x0021__x005F_x</x:t></x:is></x:c>
    <x:c t='b'><x:v>1</x:v></x:c><x:c t='str'><x:f>A1</x:f><x:v/></x:c><x:c><x:f>A1</x:f><x:v/></x:c></x:row>
    </x:worksheet>";

#[test]
fn any_spelling_of_the_xml_is_read() {
    let expected = [
        (0, 0, Content::Text, "a b"),
        (0, 2, Content::Number, "15"),
        (0, 3, Content::Text, "é"),
        (3, 27, Content::Text, "<éé<&>!_x"),
        (3, 28, Content::Text, "true"),
        (3, 30, Content::Unsaved, "=…"),
    ];
    let expected = expected.map(|(row, column, content, text)| (row, column, content, text.into()));
    let marked = format!("\u{feff}{UNUSUAL}");
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for sheet in [UNUSUAL.as_bytes(), marked.as_bytes(), &wide] {
        assert_eq!(cells(&xlsx(sheet)).unwrap(), expected);
    }
}

#[test]
fn xml_that_is_cut_short_or_broken_is_refused() {
    let cut = (0..UNUSUAL.len()).map(|end| UNUSUAL.as_bytes()[..end].to_vec());
    let slips = [("</x:v>", "</x:t>"), ("&lt;", "&"), ("'s'", "s"), ("ab4", "4"), (">1<", ">2<")];
    let broken = slips.map(|(right, wrong)| UNUSUAL.replacen(right, wrong, 1).into_bytes());
    let deep = ["<a>".repeat(300), "</a>".repeat(300)].concat().into_bytes();
    for sheet in cut.chain(broken).chain([deep]) {
        assert!(cells(&xlsx(&sheet)).unwrap_err().contains("damaged"));
    }
    // No other slip of one character may cause a panic.
    for at in (0..UNUSUAL.len()).step_by(2) {
        let mut sheet = UNUSUAL.as_bytes().to_vec();
        sheet[at] = b"<>/='& !?"[at % 9];
        _ = cells(&xlsx(&sheet));
    }
}

#[test]
fn dates_are_those_that_another_reader_finds() {
    let codes = "General|0.00|#,##0_);[Red](#,##0)|0.0E+00|0 \"days\"|0\\m|[$€-407] 0|0_m|[Blue]0|@\
                 |d-mmm|yyyy-mm-dd|[$-409]mmmm d, yy;@|h:mm AM/PM|aaa|[$-411]ge";
    let own = codes.split('|').map(|code| Format::new().set_num_format(code));
    let built_in = [1, 4, 11, 12, 14, 17, 22, 37, 45, 47, 49];
    let formats = own.chain(built_in.map(|id| Format::new().set_num_format_index(id)));
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    for (column, format) in (0..).zip(formats) {
        let days = [61, 36_585, 36_586, 45_351, 45_657, 45_658, 73_110, 2_958_465];
        sheet.write_column(0, column, days).unwrap();
        sheet.set_range_format(0, column, 7, column, &format).unwrap();
    }
    let book = book.save_to_buffer().unwrap();
    let theirs = Xlsx::new(Cursor::new(&book)).unwrap().worksheet_range_at(0).unwrap().unwrap();
    let expected = theirs.used_cells().map(|(row, column, value)| {
        let (content, text) = match value {
            Data::DateTime(time) => {
                let (year, month, day, ..) = time.to_ymd_hms_milli();
                (Content::Date, format!("{year}-{month:02}-{day:02}"))
            }
            number => (Content::Number, number.to_string()),
        };
        (row as u32, column as u32, content, text)
    });
    assert_eq!(cells(&book).unwrap(), Cells::from_iter(expected));
}

/// Long enough to be read in stretches, some of which start inside a comment.
#[test]
fn a_large_sheet_reads_as_in_one_pass() {
    const ROWS: u32 = 4000;
    let padding = " ".repeat(600);
    let number = |row: u32, value: u32| (row, 0, Content::Number, value.to_string());
    for has_decoys in [false, true] {
        let rows = |row: &dyn Fn(u32) -> String| -> String {
            let decoy = if has_decoys { format!("<!--{}-->", row(ROWS)) } else { String::new() };
            (0..ROWS).map(|index| row(index) + &padding + &decoy).collect()
        };
        let read = |rows: String| cells(&xlsx(format!("<sheet>{rows}</sheet>").as_bytes()));
        let numbered =
            rows(&|index| format!("<row r='{}'><c><v>{index}</v></c></row>", 2 * index + 1));
        let expected = Cells::from_iter((0..ROWS).map(|index| number(2 * index, index)));
        assert!(read(numbered.clone()).unwrap() == expected);
        assert!(read(numbered.replace("3999</v>", "3999")).is_err());
        let in_turn = rows(&|index| format!("<row><c><v>{index}</v></c></row><row/>"));
        assert!(read(in_turn).unwrap() == expected);

        // Each value covers three rows: its own, and two blank ones.
        let merged = rows(&|index| {
            format!(
                "<table:table-row><table:table-cell table:number-rows-spanned='3' \
                 office:value-type='float' office:value='{index}'/></table:table-row>\
                 <table:table-row table:number-rows-repeated='2'/>"
            )
        });
        let tables =
            format!("<all>{}</all>", format!("<table:table>{merged}</table:table>").repeat(2));
        let table = (0..3 * ROWS - 2).map(|row| number(row, row / 3));
        let expected = Cells::from_iter(table.clone().chain(table));
        assert!(cells(&archive(&[("content.xml", tables.as_bytes())])).unwrap() == expected);
    }
}
