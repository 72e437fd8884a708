//! Files become the bills that their authors meant, or get a message. No database is needed.

mod limits;
mod random;
mod text;
mod values;
mod workbooks;

use std::io::{Cursor, Write};

use satim_billing::NewBill;
use satim_billing::sheet::{Cause, Sheet, Unreadable};
use zip::write::SimpleFileOptions;

/// The bills with their rows, and the faults with theirs.
type Read = (Vec<(u32, NewBill)>, Vec<(u32, Cause)>);

fn read(file: impl AsRef<[u8]>) -> Read {
    rows_of(&Sheet::read(file.as_ref(), None).unwrap())
}

fn rows_of(sheet: &Sheet) -> Read {
    let (mut bills, mut faults) = Read::default();
    for row in sheet.rows(&sheet.recognised()) {
        match row {
            Ok(bill) => bills.push(bill),
            Err(errors) => faults.extend(errors.into_iter().map(|it| (it.row, it.cause))),
        }
    }
    (bills, faults)
}

/// Each bill of a faultless file, as `row|reference|amount|due date|name`.
#[track_caller]
fn bills(file: impl AsRef<[u8]>) -> Vec<String> {
    let (bills, faults) = read(file);
    assert_eq!(faults, []);
    Vec::from_iter(bills.iter().map(|(row, bill)| {
        let due_on = bill.due_on.map(|it| it.to_string()).unwrap_or_default();
        let name = bill.customer.name.as_deref().unwrap_or_default();
        format!("{row}|{}|{}|{due_on}|{name}", bill.reference, bill.amount)
    }))
}

fn faults(file: impl AsRef<[u8]>) -> Vec<(u32, Cause)> {
    read(file).1
}

#[track_caller]
fn refusal(file: impl AsRef<[u8]>) -> Unreadable {
    Sheet::read(file.as_ref(), None).unwrap_err()
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook of these `table:table` elements. The style `hidden` hides one.
fn ods_of(tables: &str) -> Vec<u8> {
    let content = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?><office:document-content><office:automatic-styles>
        <style:style style:name="hidden"><style:table-properties table:display="false"/></style:style>
        </office:automatic-styles><office:body><office:spreadsheet>{tables}</office:spreadsheet>
        </office:body></office:document-content>"#
    );
    let kind = "application/vnd.oasis.opendocument.spreadsheet";
    zipped(&[("mimetype", kind), ("content.xml", &content)])
}

fn ods(rows: &str) -> Vec<u8> {
    ods_of(&format!(
        r#"<table:table table:name="A">{rows}</table:table>"#
    ))
}

fn ods_cell(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    format!(
        r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
    )
}

fn ods_row(cells: &[&str]) -> String {
    let cells = String::from_iter(cells.iter().map(|it| ods_cell(it)));
    format!("<table:table-row>{cells}</table:table-row>")
}

/// A workbook whose one tab has these `row` elements.
fn xlsx(rows: &str) -> Vec<u8> {
    let relationship = |kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(
            r#"<Relationships><Relationship Id="r1" Type="{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let workbook =
        r#"<workbook><sheets><sheet name="A" sheetId="1" r:id="r1"/></sheets></workbook>"#;
    zipped(&[
        (
            "_rels/.rels",
            &relationship("officeDocument", "xl/workbook.xml"),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            &relationship("worksheet", "worksheets/a.xml"),
        ),
        ("xl/workbook.xml", workbook),
        (
            "xl/worksheets/a.xml",
            &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ),
    ])
}

fn xlsx_cell(address: &str, text: &str) -> String {
    format!(r#"<c r="{address}" t="inlineStr"><is><t>{text}</t></is></c>"#)
}

fn utf16(text: &str) -> Vec<u8> {
    let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
    units.flat_map(u16::to_le_bytes).collect()
}
